package search

import (
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

const records = `package p

type Layout struct{ Key, LineEnding string }
type row struct{ Name string }
type Option func(*Layout)
type Log struct{ n int }

func Encode(l Layout) string           { return l.Key }
func (r row) String() string           { return r.Name }
func WithKey(key string) Option        { return nil }
func WithEnding(ending string) Option  { return nil }
func NewLog(options ...Option) *Log    { return nil }
func Global() *Log                     { return nil }
func (l *Log) With(tags ...string) *Log { return l }
func (l *Log) Size() int               { return l.n }
`

// structFor returns a literal for the first parameter of a function, with one text field.
func (g *generator) structFor(function, field, text string) value {
	return value{Kind: executor.Struct, Type: g.Funcs[g.callWith(function).Func].Params[0], Fields: []string{field}, Items: []value{literal(text)}}
}

func TestEachFieldHasItsOwnExamples(t *testing.T) {
	c := testCatalog(t, records)
	layout := newGenerator(c, Seeds{}, 1, false).structFor("Encode", "LineEnding", "\n")
	g := newGenerator(c, Seeds{Texts: []string{"\n"}, Calls: []executor.Recorded{{Arguments: []value{layout}}}}, 1, false)
	for field, want := range map[string]int{"LineEnding": 0, "Key": slight} {
		if got := g.doubtsOfInput(g.callWith("Encode", g.structFor("Encode", field, "\n")), false); got != want {
			t.Errorf("a line break as %s raises %d doubts, want %d", field, got, want)
		}
	}
}

func TestAnInternalStructIsDoubtfulUnlessTheTestsPassOne(t *testing.T) {
	c := testCatalog(t, records)
	unseen := newGenerator(c, Seeds{}, 1, false)
	program := unseen.callWith("row.String", unseen.structFor("row.String", "Name", "name"))
	seen := newGenerator(c, Seeds{Calls: []executor.Recorded{{Declaration: 1, Arguments: program.Items}}}, 1, false)
	if got := unseen.doubtsOfInput(program, false) - seen.doubtsOfInput(program, false); got != serious {
		t.Errorf("an example takes away %d doubts", got)
	}
}

func TestDoubtsAboutASetUp(t *testing.T) {
	g := newGenerator(testCatalog(t, records), Seeds{}, 1, false)
	logWith := func(options ...value) value {
		return g.callWith("NewLog", value{Kind: executor.List, Type: g.Funcs[g.callWith("NewLog").Func].Params[0], Items: options})
	}
	key, ending := g.callWith("WithKey", literal("key")), g.callWith("WithEnding", literal("ending"))
	tags := value{Kind: executor.List, Type: executor.StringsType, Items: []value{literal("abc")}}
	for name, c := range map[string]struct {
		log  value
		want int
	}{
		"two options":         {logWith(key, ending), 0},
		"one option twice":    {logWith(key, key), serious},
		"a shared instance":   {g.callWith("Global"), serious},
		"a step with a value": {g.callWith("Log.With", logWith(), tags), 0},
		"a step with none":    {g.callWith("Log.With", logWith(), value{Type: executor.StringsType}), slight},
	} {
		if got := g.doubtsOfInput(g.callWith("Log.Size", c.log), false); got != c.want {
			t.Errorf("%s: got %d doubts, want %d", name, got, c.want)
		}
	}
}

func TestAFieldIsFilledOnlyIfItIsInsertedAsItIs(t *testing.T) {
	before := []executor.Observation{{Value: literal(`key="";`)}}
	for after, want := range map[string]bool{`key="key";`: true, `key="";`: false, `key="";key=1;`: false} {
		if got := onlyGains(before, []executor.Observation{{Value: literal(after)}}, "key"); got != want {
			t.Errorf("%s: got %t", after, got)
		}
	}
}

func TestCrossingBringsInATextOfAnotherProgram(t *testing.T) {
	g := newGenerator(testCatalog(t, documents), Seeds{}, 1, false)
	g.noteUseful(g.callWith("Find", literal("[true]"), literal("zero")))
	from, want := g.callWith("Find", literal("{}"), literal("one")), g.callWith("Find", literal("[true]"), literal("one"))
	var crossed []value
	for range 50 {
		crossed = append(crossed, g.cross(from))
	}
	if !slices.ContainsFunc(crossed, func(v value) bool { return isSame(v, want) }) {
		t.Error("the other program's document was never tried")
	}
	if slices.ContainsFunc(crossed, func(v value) bool { return v.Items[0].Text == "zero" }) {
		t.Error("a text has moved to another parameter")
	}
}

func TestShrinkingTriesTheConstructorOfAnotherCase(t *testing.T) {
	g := newGenerator(testCatalog(t, documents), Seeds{}, 1, false)
	plain := g.callWith("Node.Size", g.callWith("Parse", literal("7")))
	g.plainest = g.findPlainest([]*hunt{{}, {found: &Case{Program: plain}}})
	long := g.callWith("Node.Size", g.callWith("Find", literal("doc"), literal("key")))
	if !slices.ContainsFunc(g.simpler(long, nil), func(v value) bool { return isSame(v, plain) }) {
		t.Error("it never does")
	}
}

func TestAnErrorMayNotOweItsPhraseToTheInput(t *testing.T) {
	g := newGenerator(testCatalog(t, "package p\nconst message = \"bad port: %s\"\nfunc Parse(s string) error { return nil }"), Seeds{}, 1, false)
	phrase := []executor.Observation{{Subject: -1, Aspect: executor.Phrase, Value: literal("bad port")}}
	for name, c := range map[string]struct {
		text         string
		observations []executor.Observation
		want         bool
	}{
		"in both":           {"a bad port", phrase, false},
		"only in the error": {"a port", phrase, true},
		"only in the input": {"a bad port", nil, true},
	} {
		if got := g.isMeant(&Case{Program: g.callWith("Parse", literal(c.text)), Observations: c.observations}, Target{}); got != c.want {
			t.Errorf("with the phrase %s: got %t", name, got)
		}
	}
}

func TestAnOptionOfAnUnnamedTypeIsNoBystander(t *testing.T) {
	g := newGenerator(testCatalog(t, "package p\ntype Client struct{ n int }\nfunc Quiet() func(*Client) { return nil }\nfunc Dial(option func(*Client)) int { return 0 }"), Seeds{}, 1, false)
	if !g.isSensible(g.callWith("Dial", g.callWith("Quiet"))) {
		t.Error("Dial(Quiet()) was refused")
	}
}

func TestOnlyACollectedListReplacesTheCountOfCalls(t *testing.T) {
	g := newGenerator(testCatalog(t, "package p\ntype Row struct{ N int }\nfunc Each(f func(Row)) {}\nfunc Flush(f func([]Row)) {}"), Seeds{}, 1, false)
	for name, want := range map[string]int{"Each": 1, "Flush": 2} {
		program := g.callWith(name)
		program.Items = []value{{Kind: executor.Callback, Type: g.Funcs[program.Func].Params[0]}}
		count := executor.Observation{Subject: 1, Aspect: executor.Calls, Value: value{Kind: executor.Literal, Type: executor.IntType, Text: "1"}}
		rows := executor.Observation{Subject: executor.ArgumentOf(1, 0), Value: value{Kind: executor.List, Items: []value{{Text: "5"}}}}
		c, s := &Case{Program: program, Observations: []executor.Observation{count, rows}}, &searcher{generator: g}
		s.Options.Catalog = g.Catalog
		if s.addEffects(c, nil); len(c.Checks) != want || !has(c.Checks, rows) {
			t.Errorf("%s: got the checks %+v", name, c.Checks)
		}
	}
}
