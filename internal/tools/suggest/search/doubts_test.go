package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

func TestDoubtsAboutAText(t *testing.T) {
	g := withVersions(t)
	for _, c := range []struct {
		text      string
		isRefused bool
		want      int
	}{
		{"1.2.3", false, 0},
		{"40.50.60", false, 0},
		{"1.2.", false, 1},
		{"1.2.", true, 0},
		{"1..2", false, slight},
		{"1.é", true, slight},
		{"ladEy", false, serious},
		{"y", false, serious},
		{"", false, slight},
		{"1.20000.3", false, 3},
		{"\n", true, slight},
		{strings.Repeat("1.2.", 20), true, serious},
	} {
		if got := g.doubtsOfInput(g.callOf("Parse", c.text), c.isRefused); got != c.want {
			t.Errorf("%q, refused: %t: got %d doubts, want %d", c.text, c.isRefused, got, c.want)
		}
	}
}

func TestAnEmptyResultIsDoubtfulOnlyForAnOddInput(t *testing.T) {
	g := withVersions(t)
	doubts := func(text, result string) int {
		check := executor.Observation{Subject: -1, Value: value{Kind: executor.Literal, Type: executor.IntType, Text: result}}
		return g.doubtsOf(&Case{Program: g.callOf("Major", text), Checks: []executor.Observation{check}})
	}
	if got := []int{doubts("0.2.3", "0"), doubts("1.2.", "1"), doubts("1.2.", "0")}; !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("got %v", got)
	}
}

const wrappers = `package p

import "io"

func Wrap(w io.Writer) io.Writer { return w }
func Fail() io.Writer            { return Failing(nil) }
func Start(name string) int      { go func() {}(); return 0 }
func Restart(name string) int    { return Start(name) }

type Failing func([]byte) (int, error)

func (f Failing) Write(b []byte) (int, error) { return f(b) }
`

func TestAFeatureOfThePackageGivesWayToACallback(t *testing.T) {
	g := newGenerator(testCatalog(t, wrappers), Seeds{}, 1, false)
	program, bystander := g.callOf("Wrap", ""), g.callOf("Fail", "")
	bystander.Items = nil
	program.Items = []value{bystander}
	if g.isSensible(program) {
		t.Error("Wrap(Fail()) could become a test")
	}
	if !slices.ContainsFunc(g.simpler(program, nil), func(v value) bool { return len(v.Items) == 1 && v.Items[0].Kind == executor.Callback }) {
		t.Error("shrinking never tries a callback")
	}
}

func TestACallThatStartsAGoroutineIsDoubtful(t *testing.T) {
	g := newGenerator(testCatalog(t, wrappers), Seeds{}, 1, false)
	if got := g.doubtsOfInput(g.callOf("Restart", "name"), false); got != serious {
		t.Errorf("got %d doubts", got)
	}
}

func TestValidJSONIsOrdinaryWhereJSONIsTaken(t *testing.T) {
	var seeds Seeds
	for i := range enoughExamples {
		text := fmt.Sprintf(`{"a":%d}`, i)
		seeds.Texts = append(seeds.Texts, text)
		seeds.Calls = append(seeds.Calls, executor.Recorded{Arguments: []value{{Kind: executor.Literal, Type: executor.StringType, Text: text}}})
	}
	g := newGenerator(testCatalog(t, versions), seeds, 1, false)
	if valid, invalid := g.doubtsOfInput(g.callOf("Parse", `["-1"]`), false), g.doubtsOfInput(g.callOf("Parse", `["-1"`), false); valid != 0 || invalid == 0 {
		t.Errorf("valid JSON raises %d doubts, and invalid JSON %d", valid, invalid)
	}
}

const documents = `package p

type Node struct{ Text string }

func Parse(doc string) Node                { return Node{doc} }
func Find(doc, key string) Node            { return Node{doc + key} }
func (n Node) PathIn(doc string) string    { return doc }
func (n Node) Size() int { return 0 }
func Set(kvs ...Node) {}
func Log(msg string, keysAndValues ...any) {}
`

func literal(text string) value {
	return value{Kind: executor.Literal, Type: executor.StringType, Text: text}
}

// callWith returns a call of the function or method with some name.
func (g *generator) callWith(name string, arguments ...value) value {
	f := g.Funcs[slices.IndexFunc(g.Funcs, func(f *catalog.Func) bool { return f.Declaration != nil && g.Name(f) == name })]
	call := value{Kind: executor.Call, Func: f.Index, Items: arguments}
	if len(f.Results) > 0 {
		call.Type = f.Results[0]
	}
	return call
}

func TestKeysAndValuesComeInPairs(t *testing.T) {
	g := newGenerator(testCatalog(t, documents), Seeds{}, 1, false)
	number := value{Kind: executor.Literal, Type: executor.IntType, Text: "1"}
	for name, c := range map[string]struct {
		items []value
		want  bool
	}{
		"a pair":          {[]value{literal("key"), number}, true},
		"a lone key":      {[]value{literal("key")}, false},
		"a number as key": {[]value{number, literal("key")}, false},
	} {
		program := g.callWith("Log", literal("msg"))
		program.Items = append(program.Items, value{Kind: executor.List, Type: g.Funcs[program.Func].Params[1], Items: c.items})
		if got := g.isSensible(program); got != c.want {
			t.Errorf("%s: sensible is %t, want %t", name, got, c.want)
		}
	}
	typed := g.callWith("Set")
	typed.Items = []value{{Kind: executor.List, Type: g.Funcs[typed.Func].Params[0], Items: []value{g.callWith("Parse", literal("doc"))}}}
	if !g.isSensible(typed) {
		t.Error("a list whose elements are pairs themselves was refused")
	}
}

func TestAResultWithCountlessDigitsIsDoubtful(t *testing.T) {
	g := withVersions(t)
	for digits, want := range map[int]int{20: 0, 100: serious} {
		check := executor.Observation{Subject: -1, Value: literal("1" + strings.Repeat("0", digits))}
		if got := g.doubtsOf(&Case{Program: g.callOf("Major", "1.2.3"), Checks: []executor.Observation{check}}); got != want {
			t.Errorf("%d digits: got %d doubts, want %d", digits, got, want)
		}
	}
}

const settings = `package p

import "os"

var scale, limit = 1, 5

func init()               { configure(os.Getenv("SCALE")) }
func configure(s string)  { scale = len(s) }
func Scaled(n int) int    { return n * scale }
func Twice(n int) int     { return 2 * Scaled(n) }
func Limited(n int) int   { return min(n, limit) }

type Item struct{ Size int }

func (i *Item) Free()                  { i.Size = 0 }
func (i *Item) Clear()                 { i.Size = 0 }
func (i *Item) SetHook(hook func())    { hook() }
func (i *Item) Each(visit func())      { visit() }
`

func TestWhatTheEnvironmentSetsAtTheStartIsNotTested(t *testing.T) {
	for _, d := range testCatalog(t, settings).Declarations {
		if want, isKnown := map[string]bool{"Scaled": true, "Twice": true, "Limited": false}[d.Syntax.Name.Name]; isKnown && d.ReadsMachine != want {
			t.Errorf("%s: ReadsMachine is %t, want %t", d.Syntax.Name, d.ReadsMachine, want)
		}
	}
}

func TestAMethodsNameSaysWhatNotToCheck(t *testing.T) {
	s := searcherOf(newGenerator(testCatalog(t, settings), Seeds{}, 1, false))
	ofReceiver, ofCallback := executor.Observation{Subject: 1, Path: ".Size"}, executor.Observation{Subject: 2, Aspect: executor.Calls}
	if !s.isUnrelated(s.callWith("Item.Free", value{}), ofReceiver) || s.isUnrelated(s.callWith("Item.Clear", value{}), ofReceiver) {
		t.Error("a receiver may be looked at after any method but Free")
	}
	calls := func(name string) bool {
		return callsOwnArgument(s.generator.Catalog, s.callWith(name, value{}, value{}), ofCallback)
	}
	if calls("Item.SetHook") || !calls("Item.Each") {
		t.Error("calling the callback is the purpose of Each, and not of SetHook")
	}
}

func TestValuesThatNoReaderCouldCheck(t *testing.T) {
	coloured := func(words int) executor.Observation {
		return executor.Observation{Value: literal(strings.Repeat("\x1b[31mred\x1b[0m", words))}
	}
	if isUnreadable(coloured(1)) || !isUnreadable(coloured(3)) {
		t.Error("one coloured word can be read, and a line of them cannot")
	}
	at := func(instant string) executor.Observation {
		return executor.Observation{Aspect: executor.Instant, Value: literal(instant)}
	}
	if isBaffling(at(simpleTime)) || !isBaffling(at("0001-01-01T00:00:00Z")) {
		t.Error("only the remote time should baffle")
	}
}
