package prune

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/schemata"
)

// emptyPackages imports any path as a package with one function, F.
type emptyPackages struct{}

func (emptyPackages) Import(path string) (*types.Package, error) {
	pkg := types.NewPackage(path, path)
	pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, "F", types.NewSignatureType(nil, nil, nil, nil, nil, false)))
	pkg.MarkComplete()
	return pkg, nil
}

func parse(t *testing.T, text string) *Program {
	t.Helper()
	p, err := Parse(schemata.Input{ImportPath: "p", Importer: emptyPackages{}, Sources: []schemata.Source{{Path: "p.go", Text: []byte(text)}}})
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return p
}

// starting returns the statements whose text starts with one of the prefixes.
func starting(p *Program, prefixes ...string) Set {
	return slices.DeleteFunc(p.All(), func(i int) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(p.Statements[i].Text, prefix) })
	})
}

func TestDelete(t *testing.T) {
	for _, c := range []struct{ name, text, deletes, want string }{
		{"lines stay", "func f() {\n\tif true {\n\t\tf()\n\t}\n\tf()\n}", "if", "func f() {\n\n\n\n\tf()\n}"},
		{"Windows line ends", "func f() {\r\n\tif true {\r\n\t}\r\n}", "if", "func f() {\r\n\r\n\r\n}"},
		{"unused variable", "func f() { x := 1; print(x) }", "print", "func f() { x := 1; _ = x }"},
		{"variable still used", "func f() { x := 1; print(x); x++; println(x) }", "print(", "func f() { x := 1;; x++; println(x) }"},
		{"variable only assigned", "func f() { x := 1; x = 2; print(x) }", "print", "func f() { x := 1; x = 2; _ = x }"},
		{"type switch", "func f(v any) { switch x := v.(type) { case int: print(x) } }", "print", "func f(v any) { switch x := v.(type) { case int: _ = x } }"},
		{"unused import", "import \"a\"\nfunc f() { a.F() }", "a.F", "import _ \"a\"\nfunc f() { }"},
		{"renamed import", "import b \"a\"\nfunc f() { b.F() }", "b.F", "import _ \"a\"\nfunc f() { }"},
		{"dot import", "import . \"a\"\nfunc f() { F() }", "F", "import _ \"a\"\nfunc f() { }"},
		{"unused label", "func f() { L: for { break L } }", "break", "func f() {  for { } }"},
		{"missing return", "func f() int {\n\treturn 1\n}", "return", "func f() int {\n\npanic(\"unreachable\") }"},
		{"panic shadowed", "func f(panic int) int { f(0); return 1 }", "return", "func f(panic int) int { f(0); ; select {} }"},
		{"declaration with its uses", "func f() { x := 1; print(x) }", "x print", "func f() {; }"},
	} {
		t.Run(c.name, func(t *testing.T) {
			const header = "package p\n"
			p := parse(t, header+c.text)
			files, err := p.Delete(p.Settle(starting(p, strings.Fields(c.deletes)...)))
			if got := string(files["p.go"]); err != nil || got != header+c.want {
				t.Fatalf("got %q, %v; want %q", got, err, header+c.want)
			}
			parse(t, header+c.want)
		})
	}
}

func TestWhatIsKept(t *testing.T) {
	for name, text := range map[string]string{
		"declaration in use":          "func f() { keep := 1; print(keep) }",
		"declaration that shadows":    "var keep int\nfunc f() { keep := 1; print(keep) }",
		"target of a goto":            "func f() { goto keep; keep: f() }",
		"statement with a //line":     "func keep(int) { keep(\n//line x.go:9\n1) }",
		"function that may not split": "//go:nosplit\nfunc keep() { keep() }",
		"file that uses cgo":          "import \"C\"\nfunc keep() { keep() }",
	} {
		p := parse(t, "package p\n"+text)
		if set := p.Settle(starting(p, "keep")); len(set) > 0 {
			t.Errorf("%s: deletes %v", name, set)
		}
	}
}

func TestOrderOfInitialisation(t *testing.T) {
	p := parse(t, "package p\nvar a, b = f(), g()\nfunc f() int { if false { print(b) }; return 0 }\nfunc g() int { return 0 }")
	if _, err := p.Delete(starting(p, "print")); !errors.Is(err, ErrNotEquivalent) {
		t.Errorf("deleting the mention that makes b come first: got %v", err)
	}
	if set, err := p.NewDrawer(starting(p, "print"), 1).Next(); set != nil || err != nil {
		t.Errorf("drew %v, %v", set, err)
	}
}

func draws(t *testing.T, p *Program, dead Set, seed uint64, n int) (sets []Set) {
	t.Helper()
	for drawer := p.NewDrawer(dead, seed); len(sets) < n; {
		set, err := drawer.Next()
		if err != nil {
			t.Fatal(err)
		}
		if set == nil {
			break
		}
		sets = append(sets, set)
	}
	return sets
}

func tangle(t *testing.T) *Program {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "tangle.input"))
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

func TestVariantsAreDistinctCompileAndKeepTheirLines(t *testing.T) {
	p := tangle(t)
	const n = 500
	texts, sizes := map[string]bool{}, map[int]bool{}
	for _, set := range draws(t, p, p.All(), 1, n) {
		files, err := p.Delete(set)
		if err != nil {
			t.Fatal(err)
		}
		text := files["p.go"]
		parse(t, string(text))
		if got, want := bytes.Count(text, []byte("\n")), bytes.Count(p.Source("p.go"), []byte("\n")); got != want {
			t.Fatalf("%d lines, want %d:\n%s", got, want, text)
		}
		texts[string(text)], sizes[10*p.Count(set)/(len(p.Statements)+1)] = true, true
	}
	if len(texts) != n {
		t.Errorf("%d distinct variants, want %d", len(texts), n)
	}
	if len(sizes) != 10 {
		t.Errorf("the share of statements deleted falls in the tenths %v, want all ten", sizes)
	}
}

func TestSeed(t *testing.T) {
	p := tangle(t)
	drawn := func(seed uint64) string { return fmt.Sprint(draws(t, p, p.All(), seed, 20)) }
	first := drawn(1)
	if again := drawn(1); again != first {
		t.Errorf("one seed gave %s and then %s", first, again)
	}
	if drawn(2) == first {
		t.Errorf("two seeds gave %s", first)
	}
}

func TestFewDeadStatementsGiveFewVariants(t *testing.T) {
	p := parse(t, "package p\nfunc f() { f(); print(1); print(2) }")
	sets := draws(t, p, starting(p, "print"), 1, 100)
	slices.SortFunc(sets, slices.Compare)
	if got, want := fmt.Sprint(sets), "[[1] [1 2] [2]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
