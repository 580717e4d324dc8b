package search

import (
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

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

func TestDoubtsAboutHowAReceiverIsMade(t *testing.T) {
	g := newGenerator(testCatalog(t, documents), Seeds{}, 1, false)
	found := g.callWith("Find", literal("doc"), literal("key"))
	for name, c := range map[string]struct {
		program value
		want    int
	}{
		"by the usual constructor": {g.callWith("Node.PathIn", g.callWith("Parse", literal("doc")), literal("doc")), 0},
		"by a longer call":         {g.callWith("Node.Size", found), slight},
		"from the same text":       {g.callWith("Node.PathIn", found, literal("doc")), 0},
		"from another text":        {g.callWith("Node.PathIn", found, literal("abc")), 2 * serious},
	} {
		if got := g.doubtsOfInput(c.program, false); got != c.want {
			t.Errorf("%s: got %d doubts, want %d", name, got, c.want)
		}
	}
	plain := g.callWith("Node.PathIn", g.callWith("Parse", literal("doc")), literal("doc"))
	if !slices.ContainsFunc(g.simpler(g.callWith("Node.PathIn", found, literal("doc")), nil), func(v value) bool { return isSame(v, plain) }) {
		t.Error("shrinking never tries the usual constructor")
	}
}

const presets = `package p

type Mode int

const (
	Read Mode = 1 << iota
	Write
	Append
)

type Curve struct{ Bits int }
type File struct{ mode Mode }

var P256 = &Curve{256}

func Open(mode Mode) *File          { return nil }
func (f *File) Size() int           { return 0 }
func (f *File) Hook(h func()) *File { return f }
func (c *Curve) Size() int          { return c.Bits / 8 }
`

func TestDoubtsAboutSettings(t *testing.T) {
	c := testCatalog(t, presets)
	g := newGenerator(c, Seeds{}, 1, false)
	open := func(flags string) value {
		return g.callWith("Open", value{Kind: executor.Literal, Type: g.Funcs[g.callWith("Open").Func].Params[0], Text: flags})
	}
	g = newGenerator(c, Seeds{Calls: []executor.Recorded{{Arguments: open("3").Items}}}, 1, false)
	pointer := g.Types[g.Funcs[g.callWith("Curve.Size").Func].Params[0]]
	curve := func(fields []string, items ...value) value {
		return value{Kind: executor.Pointer, Type: pointer.Index, Items: []value{{Kind: executor.Struct, Type: pointer.Elem, Fields: fields, Items: items}}}
	}
	noHook := value{Type: g.Funcs[g.callWith("File.Hook").Func].Params[1]}
	for name, c := range map[string]struct {
		program value
		want    int
	}{
		"flags that a test passes":  {g.callWith("File.Size", open("3")), 0},
		"other flags in the set-up": {g.callWith("File.Size", open("4")), slight},
		"other flags under test":    {open("4"), 0},
		"a blank beside a preset":   {g.callWith("Curve.Size", curve(nil)), 0},
		"a made-up preset":          {g.callWith("Curve.Size", curve([]string{"Bits"}, value{Kind: executor.Literal, Type: executor.IntType, Text: "1"})), slight},
		"nil in the set-up":         {g.callWith("File.Size", g.callWith("File.Hook", open("3"), noHook)), slight},
	} {
		if got := g.doubtsOfInput(c.program, false); got != c.want {
			t.Errorf("%s: got %d doubts, want %d", name, got, c.want)
		}
	}
}
