package search

import (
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

func TestAFieldIsFilledOnlyIfItIsInsertedAsItIs(t *testing.T) {
	before := []executor.Observation{{Value: literal(`key="";`)}}
	for after, want := range map[string]bool{`key="key";`: true, `key="";`: false, `key="";key=1;`: false} {
		if got := onlyGains(before, []executor.Observation{{Value: literal(after)}}, "key"); got != want {
			t.Errorf("%s: got %t", after, got)
		}
	}
}
