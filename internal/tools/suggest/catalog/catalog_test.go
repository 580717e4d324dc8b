package catalog

import (
	"go/importer"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/schemata"
)

const source = `package p

import (
	"os"
	"strings"
)

var names = map[string]int{"a": 1}
var Verbose = true
var hook func()

func Register(name string) { add(name) }
func add(name string)      { names[name] = 1 }
func Lookup(name string) int { return lookup(strings.ToLower(name)) }
func lookup(name string) int { return names[name] }
func Remove(path string) error { return remove(path) }
func remove(path string) error { return os.Remove(path) }
func Hooked() int { hook(); return 0 }

type Stack[T comparable] struct{ items []T }

func (s *Stack[T]) Len() int { return len(s.items) }
func (s *Stack[T]) Pop() T   { return s.take() }
func (s *Stack[T]) take() (top T) { top, s.items = s.items[0], s.items[1:]; return top }
`

func load(t *testing.T, source string, o Options) *Catalog {
	t.Helper()
	o.Module = "example.com/p"
	c, err := New(schemata.Input{ImportPath: o.Module, Importer: importer.Default(), Sources: []schemata.Source{{Path: "p.go", Text: []byte(source)}}}, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *Catalog) namesOf(funcs []*Func) string {
	var names []string
	for _, f := range funcs {
		if name := c.Name(f); f.Declaration != nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func TestWhatMayBeCalled(t *testing.T) {
	for o, want := range map[Options]string{
		{}:               "Hooked Lookup Remove lookup remove Stack.Len Stack.Pop Stack.take",
		{OnlyPure: true}: "Lookup lookup Stack.Len Stack.Pop Stack.take",
	} {
		if c := load(t, source, o); c.namesOf(c.Funcs) != want {
			t.Errorf("%+v: got %s, want %s", o, c.namesOf(c.Funcs), want)
		}
	}
}

func TestOnlyAMethodThatChangesNothingIsAGetter(t *testing.T) {
	c := load(t, source, Options{})
	i := slices.IndexFunc(c.Types, func(t *Type) bool { return types.TypeString(t.Go, types.RelativeTo(c.Package)) == "*Stack[string]" })
	if i < 0 || !slices.Equal(c.Types[i].Getters, []string{"Len"}) {
		t.Errorf("type %d of %d has other getters than Len", i, len(c.Types))
	}
}

func TestTheWayToAPlace(t *testing.T) {
	c := load(t, source, Options{})
	for text, want := range map[string]string{"return names[name]": "lookup Lookup", `"a": 1`: "lookup Lookup", "s.items[1:]": "Stack.take Stack.Pop"} {
		if got := c.namesOf(c.Entries("p.go", strings.Index(source, text))); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	if !slices.Equal(c.Switches, []string{"Verbose"}) || c.Flipped("Verbose", "Verbose") != "false" {
		t.Errorf("the switches are %v", c.Switches)
	}
}

func TestWhatDependsOnAFlagIsNotCalled(t *testing.T) {
	c := load(t, `package p

import "flag"

var verbose = flag.Bool("verbose", false, "")

func Loud() bool  { return isLoud() }
func isLoud() bool { return *verbose }
func Quiet() bool { return false }
`, Options{})
	if got := c.namesOf(c.Funcs); got != "Quiet" {
		t.Errorf("got %s, want Quiet", got)
	}
}

func TestWhichFunctionsOnlyStateAValue(t *testing.T) {
	c := load(t, `package p

type Config struct{ size int; name func() string }

func (c Config) Field() (int, error)  { return c.size, nil }
func Literal() Config                 { return Config{size: len("abc")} }
func (c Config) Sum() int             { return c.size + 1 }
func (c Config) Checked() (int, bool) { return c.size, !c.ok() }
func (c Config) Derived() int         { return Literal().size }
func Logic() Config                   { return Config{name: func() string { return "" }} }
func Echo(size int) Config            { return Config{size: size} }
func (c Config) ok() bool             { return c.size > 0 }
`, Options{})
	var got []string
	for _, d := range c.Declarations {
		if d.OnlyStates {
			got = append(got, d.Syntax.Name.Name)
		}
	}
	if want := []string{"Field", "Literal"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
