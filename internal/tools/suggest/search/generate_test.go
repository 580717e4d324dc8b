package search

import (
	"go/importer"
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/schemata"
)

const source = `package p

import ("errors"; "fmt"; "time")

type Option func(*Server)
type Server struct { Name string; Ports []uint8; next *Server }
type Shape interface{ Area() float64 }
type Square struct{ Side float32 }

func (s Square) Area() float64 { return 0 }
func WithName(name string) Option { return nil }
func New(options ...Option) (*Server, error) { return nil, errors.New("no such port: 80") }
func (s *Server) Add(path string, at time.Time, tags map[string]interface{}) { s.Name = path }
func (s *Server) Each(visit func(Shape, [2]int) (bool, error)) error { return fmt.Errorf("cannot visit %q: %w", "", nil) }
`

func testCatalog(t *testing.T, source string) *catalog.Catalog {
	t.Helper()
	c, err := catalog.New(schemata.Input{ImportPath: "x.y/p", Importer: importer.Default(), Sources: []schemata.Source{{Path: "p.go", Text: []byte(source)}}}, catalog.Options{Module: "x.y/p"})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func testGenerator(t *testing.T) *generator {
	t.Helper()
	return newGenerator(testCatalog(t, source), Seeds{}, 1, true)
}

// Varying, nudging, steering and shrinking must keep every value fit for its place, and leave the program that they start from alone.
func TestProgramsStayWellTyped(t *testing.T) {
	g := testGenerator(t)
	kinds := map[executor.Kind]bool{}
	for range 150 {
		f, _ := pickWhere(g, g.Funcs, func(f *catalog.Func) bool { return f.Declaration != nil })
		program := g.call(f, 0, 0)
		for range 4 {
			before := keyOf(program)
			simpler := g.simpler(program, nil)
			if slices.ContainsFunc(simpler, func(v value) bool { return g.oddness(v) >= g.oddness(program) }) {
				t.Fatalf("shrinking might never end for %+v", program)
			}
			next := g.vary(program)
			for _, v := range append(simpler, next, g.nudge(program), g.steer(program, executor.Comparison{Left: 1, Right: 3})) {
				for _, s := range slotsOf(g.Catalog, &v, slot{}) {
					if kinds[s.Kind] = true; !g.fits(*s.value, s) {
						t.Fatalf("%s has a %s in %+v", s.of.Go, g.Types[s.Type].Go, v)
					}
				}
			}
			if keyOf(program) != before {
				t.Fatalf("%s was changed in place", before)
			}
			program = next
		}
	}
	for kind := range executor.Unknown {
		if !kinds[kind] && kind != executor.Self {
			t.Errorf("no value of kind %d was made", kind)
		}
	}
}

func TestOnlyThePackagesOwnMessagesAreChecked(t *testing.T) {
	s := &searcher{generator: testGenerator(t)}
	program := value{Items: []value{{Text: "My File"}}}
	for message, want := range map[string]bool{
		"no such port: 80": true, `cannot visit "x": my file`: true, "invalid syntax": false, `cannot visit "x": permission denied`: false,
	} {
		if s.isOwnMessage(program, message) != want {
			t.Errorf("%q: want %t", message, want)
		}
	}
}
