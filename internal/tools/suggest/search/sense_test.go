package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

const versions = `package p

func Parse(version string) (int, error) { return major(version), nil }
func Major(version string) int          { return major(version) }
func major(version string) int          { return len(version) }
func MustParse(version string) int      { n, _ := Parse(version); return n }
func unused(version string) int         { return 0 }
`

func (g *generator) callOf(name, argument string) value { return g.callWith(name, literal(argument)) }

// withVersions returns a generator for a package whose tests pass texts such as "1.2.3" to Parse and Major.
func withVersions(t *testing.T) *generator {
	t.Helper()
	c := testCatalog(t, versions)
	var seeds Seeds
	for i := range 10 {
		text := fmt.Sprintf("%d.2.3", i)
		seeds.Texts = append(seeds.Texts, text)
		for declaration := range 2 {
			seeds.Calls = append(seeds.Calls, executor.Recorded{Declaration: declaration, Arguments: []value{{Kind: executor.Literal, Type: executor.StringType, Text: text}}})
		}
	}
	return newGenerator(c, seeds, 1, false)
}

func TestAGarbledTextIsOnlyForACallThatRefusesIt(t *testing.T) {
	g := withVersions(t)
	if !g.isSensible(g.callOf("Major", "10.0")) || g.isSensible(g.callOf("Major", "..x")) {
		t.Error("a call that cannot fail must get only texts like its examples")
	}
	garbled := g.callOf("Parse", "..x")
	if !g.isSensible(garbled) {
		t.Error("a call that can fail may be tried with any text")
	}
	for isNil, want := range map[string]bool{"true": false, "false": true} {
		ofError := executor.Observation{Subject: ErrorSubject(g.Catalog, garbled), Aspect: executor.IsNil, Value: value{Text: isNil}}
		if got := g.isMeant(&Case{Program: garbled, Observations: []executor.Observation{ofError}}, Target{}); got != want {
			t.Errorf("err == nil is %s: got %t, want %t", isNil, got, want)
		}
	}
}

func TestATextIsOdderTheFurtherItLiesFromTheExamples(t *testing.T) {
	g := withVersions(t)
	texts := []string{"1.2.3", "1.2.34", "..x"}
	for i := 1; i < len(texts); i++ {
		if ordinary, odder := g.oddness(g.callOf("Parse", texts[i-1])), g.oddness(g.callOf("Parse", texts[i])); ordinary >= odder {
			t.Errorf("%q has the oddness %d, and %q only %d", texts[i-1], ordinary, texts[i], odder)
		}
	}
}

func TestAnUnexportedFunctionIsCalledOnlyIfTheTestsDoOrNothingExportedDoes(t *testing.T) {
	g := withVersions(t)
	g.unexported = true
	mayCall := func(name string) bool { return g.mayCall(g.Funcs[g.callOf(name, "").Func]) }
	if mayCall("major") || !mayCall("unused") {
		t.Errorf("major: %t, unused: %t", mayCall("major"), mayCall("unused"))
	}
	if g.calledByTests = map[string]bool{"major": true}; !mayCall("major") {
		t.Error("the tests call major, so a new one may")
	}
}

func TestAMustFunctionGivesWayToTheOneThatItWraps(t *testing.T) {
	g := withVersions(t)
	want := keyOf(g.callOf("Parse", "1.2.3"))
	if !slices.ContainsFunc(g.simpler(g.callOf("MustParse", "1.2.3"), nil), func(v value) bool { return keyOf(v) == want }) {
		t.Error("shrinking never tries Parse")
	}
}

const schedules = `package p

type Option uint8
const (Second Option = 1 << iota; Minute; Hour)

type Schedule interface{ Next() int }
type Bits struct{ Mask int }

func (b *Bits) Next() int           { return b.Mask }
func Parse(options Option) Schedule { return &Bits{int(options)} }
func Run(s Schedule) int            { return s.Next() }
`

func TestOnlyTheFunctionUnderTestGetsANumberWithoutAName(t *testing.T) {
	g := newGenerator(testCatalog(t, schedules), Seeds{}, 1, false)
	for options, want := range map[string]bool{"3": true, "200": false} {
		parse, run := g.callOf("Parse", options), g.callOf("Run", "")
		parse.Items[0].Type, run.Items = g.Funcs[parse.Func].Params[0], []value{parse}
		if !g.isSensible(parse) || g.isSensible(run) != want {
			t.Errorf("Parse(%s) is sensible: %t; as an argument: %t", options, g.isSensible(parse), g.isSensible(run))
		}
	}
}

func TestAConstructorMayReturnAnInterface(t *testing.T) {
	g := newGenerator(testCatalog(t, schedules), Seeds{}, 1, false)
	if bits := slices.IndexFunc(g.Types, func(t *catalog.Type) bool { return t.Go.String() == "x.y/p.Bits" }); !g.isConstructed(g.Types[bits]) {
		t.Error("Bits would be built by hand, though Parse makes it")
	}
}

func TestAShortDurationShrinksToASecond(t *testing.T) {
	g := newGenerator(testCatalog(t, "package p\nimport \"time\"\nfunc Within(limit time.Duration) int { return 0 }"), Seeds{}, 1, false)
	program := g.callOf("Within", "1000000")
	program.Items[0].Type = g.Funcs[program.Func].Params[0]
	if !slices.ContainsFunc(g.simpler(program, nil), func(v value) bool { return v.Items[0].Text == "1000000000" }) {
		t.Error("a limit of a millisecond would stay, though a slow machine may exceed it")
	}
}

func TestAValueThatVariesIsNoArgument(t *testing.T) {
	s := &searcher{generator: newGenerator(testCatalog(t, "package p\ntype ID int\nfunc NewID(name string) ID { return 0 }\nfunc Age(id ID) int { return 0 }"), Seeds{}, 1, false)}
	program, id := s.callOf("Age", ""), s.callOf("NewID", "name")
	program.Items = []value{id}
	// That the whole program varies does not show which of its calls is the cause.
	if s.noteUnsteady(&specimen{program: program, varies: true}); !s.isSensible(program) {
		t.Error("Age(NewID(name)) is refused although NewID has not been seen to vary")
	}
	if s.noteUnsteady(&specimen{program: id, varies: true}); s.isSensible(program) {
		t.Error("Age(NewID(name)) is tried although NewID varies")
	}
}

func TestUnmarshalJSONIsGivenOnlyJSON(t *testing.T) {
	g := newGenerator(testCatalog(t, "package p\ntype T struct{ N int }\nfunc (*T) UnmarshalJSON(data []byte) error { return nil }"), Seeds{}, 1, false)
	f := g.Funcs[slices.IndexFunc(g.Funcs, func(f *catalog.Func) bool { return g.Name(f) == "T.UnmarshalJSON" })]
	receiver := value{Kind: executor.Pointer, Type: f.Params[0], Items: []value{{Type: g.Types[f.Params[0]].Elem}}}
	for data, want := range map[string]bool{`"abc"`: true, "abc": false} {
		program := value{Kind: executor.Call, Func: f.Index, Items: []value{receiver, {Kind: executor.Literal, Type: f.Params[1], Text: data}}}
		if got := g.isSensible(program); got != want {
			t.Errorf("%s: sensible is %t, want %t", data, got, want)
		}
	}
}

func TestAnErrorIsRelayedThroughAnotherExportedFunction(t *testing.T) {
	s := testSearcher(t)
	at := strings.Index(versions, "len(version)")
	h := &hunt{entries: s.Entries("p.go", at), fronts: s.Fronts("p.go", at)}
	for name, want := range map[string]bool{"Parse": false, "Major": false, "MustParse": true} {
		if got := s.isRelayed(s.callOf(name, "1.2.3"), h); got != want {
			t.Errorf("%s: relayed is %t, want %t", name, got, want)
		}
	}
}

func TestAnAcceptedTextUnlikeTheExamplesHasATestOfItsOwn(t *testing.T) {
	s := testSearcher(t)
	for text, want := range map[string]string{"7.8.9": "", "7.": "UnusualInput"} {
		c := s.killing(text, "7", 0, "1")
		if s.complete(&hunt{}, c, nil); TopicOf(s.Options.Catalog, c).Variant != want {
			t.Errorf("%s: the topic is %+v, want the variant %q", text, TopicOf(s.Options.Catalog, c), want)
		}
	}
}

func TestAnOptionOfAnUnnamedTypeIsNoBystander(t *testing.T) {
	g := newGenerator(testCatalog(t, "package p\ntype Client struct{ n int }\nfunc Quiet() func(*Client) { return nil }\nfunc Dial(option func(*Client)) int { return 0 }"), Seeds{}, 1, false)
	if !g.isSensible(g.callWith("Dial", g.callWith("Quiet"))) {
		t.Error("Dial(Quiet()) was refused")
	}
}
