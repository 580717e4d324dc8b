package search

import (
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

func TestACallWithoutResultsHasItsEffectsChecked(t *testing.T) {
	g := newGenerator(testCatalog(t, "package p\ntype Reply struct{ Code, Size int }\nfunc Serve(r *Reply) {}"), Seeds{}, 1, false)
	f := g.Funcs[slices.IndexFunc(g.Funcs, func(f *catalog.Func) bool { return f.Declaration != nil })]
	reply := value{Kind: executor.Pointer, Type: f.Params[0], Items: []value{{Type: g.Types[f.Params[0]].Elem}}}
	field := func(subject int, path, text string) executor.Observation {
		return executor.Observation{Subject: subject, Path: path, Value: value{Kind: executor.Literal, Type: executor.IntType, Text: text}}
	}
	c := &Case{
		Program:      value{Kind: executor.Call, Func: f.Index, Items: []value{reply}},
		Observations: []executor.Observation{field(1, ".Code", "404"), field(1, ".Size", "7")},
	}
	before := map[string][]executor.Observation{keyOf(reply): {field(-1, ".Code", "200"), field(-1, ".Size", "7")}}
	searcherOf(g).addEffects(c, before)
	if len(c.Checks) != 1 || c.Checks[0].Path != ".Code" {
		t.Errorf("got the checks %+v, want only that of the field which the call has changed", c.Checks)
	}
	if g.checksOnlyItsSetUp(c, before) || !g.checksOnlyItsSetUp(&Case{Program: c.Program, Checks: c.Observations[1:]}, before) {
		t.Error("only a check of the field that stays as it was says nothing of the call")
	}
}

func TestOnlyACollectedListReplacesTheCountOfCalls(t *testing.T) {
	g := newGenerator(testCatalog(t, "package p\ntype Row struct{ N int }\nfunc Each(f func(Row)) {}\nfunc Flush(f func([]Row)) {}"), Seeds{}, 1, false)
	for name, want := range map[string]int{"Each": 1, "Flush": 2} {
		program := g.callWith(name)
		program.Items = []value{{Kind: executor.Callback, Type: g.Funcs[program.Func].Params[0]}}
		count := executor.Observation{Subject: 1, Aspect: executor.Calls, Value: value{Kind: executor.Literal, Type: executor.IntType, Text: "1"}}
		rows := executor.Observation{Subject: executor.ArgumentOf(1, 0), Value: value{Kind: executor.List, Items: []value{{Text: "5"}}}}
		c := &Case{Program: program, Observations: []executor.Observation{count, rows}}
		if searcherOf(g).addEffects(c, nil); len(c.Checks) != want || !has(c.Checks, rows) {
			t.Errorf("%s: got the checks %+v", name, c.Checks)
		}
	}
}

func TestAnIteratorShouldYieldMoreThanOnce(t *testing.T) {
	const source = `package p
func All() func(yield func(int) bool)     { return nil }
func Retrier() func(try func() error) int { return nil }
`
	g := newGenerator(testCatalog(t, source), Seeds{}, 1, false)
	yieldsOnce := func(maker string, calls int) bool {
		made := g.callWith(maker)
		invoke := g.Funcs[slices.IndexFunc(g.Funcs, func(f *catalog.Func) bool { return f.Form == catalog.Invoke && f.Params[0] == made.Type })]
		program := value{Kind: executor.Call, Func: invoke.Index, Items: []value{made, {Kind: executor.Callback, Type: invoke.Params[1]}}}
		log := executor.Observation{Subject: 2, Aspect: executor.Calls, Value: value{Kind: executor.List, Items: make([]value, calls)}}
		return g.yieldsOnce(&Case{Program: program, Observations: []executor.Observation{log}})
	}
	if got := []bool{yieldsOnce("All", 1), yieldsOnce("All", 2), yieldsOnce("Retrier", 1)}; !slices.Equal(got, []bool{true, false, false}) {
		t.Errorf("got %v", got)
	}
}

func TestAFileThatStaysAsItWasShowsNoEffect(t *testing.T) {
	s := searcherOf(newGenerator(testCatalog(t, "package p\nfunc Copy(src, dst string) {}"), Seeds{}, 1, true))
	program := s.callWith("Copy", value{Kind: executor.File, Type: executor.StringType, Text: "abc"}, value{Kind: executor.NoFile, Type: executor.StringType})
	for subject, want := range map[int]bool{1: false, 2: true} {
		if got := s.isEffect(program, executor.Observation{Subject: subject, Aspect: executor.Content, Value: literal("abc")}); got != want {
			t.Errorf("argument %d: got %t", subject, got)
		}
	}
}
