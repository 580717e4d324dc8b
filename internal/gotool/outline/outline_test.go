package outline

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
)

const code = `package p

import (
	"errors"
	"math/rand"
)

const (
	first = iota
	second
)

type inner struct{ n int }

type outer struct{ inner }

var (
	errNo = errors.New("no")
	table = []int{second}
	seed  = draw(3)
)

func (inner) get() int { return 1 }

func build() outer { return outer{} }

func keeps() any { return build }

// Look is a comment.
func Look() int { return len(table) + rand.Int() }

func draw(n int) int { return n }

func fail() error { return errNo }
`

const tests = `package p

func TestA() {}

func TestB() {}

func Example() {
	// Output: a
}
`

func parse(code, tests string) *Package {
	return Parse("p", []File{{"p.go", []byte(code)}, {"p_test.go", []byte(tests)}}, path.Base)
}

func outlineOf(pkg *Package) *Outline { return Join(map[string]string{}, []*Package{pkg}) }

func TestChangedSince(t *testing.T) {
	const nothing, everything = "nothing at all", "everything"
	for _, tt := range []struct{ name, from, to, want string }{
		{"a comment", "is a comment", "has\n// two lines", nothing},
		{"spacing", "return n }", "return   n }\n\n", nothing},
		{"line ends", "\n", "\r\n", nothing},
		{"a body", "return n }", "return -n }", "draw"},
		{"a directive", "func draw", "//go:noinline\nfunc draw", "draw"},
		{"an import under the same name", "math/rand", "crypto/rand", "Look"},
		{"a constant's place in its group", "first = iota\n", "first = iota\nbetween\n", "Look first second table"},
		{"a variable", `"no"`, `"never"`, "errNo fail"},
		{"a type", "n int }", "n int64 }", "build inner inner.get keeps outer"},
		{"a method added", "func build", "func (inner) String() string { return `` }\nfunc build", "build inner inner.get keeps outer"},
		{"a method's body", "return 1", "return 2", "inner.get"},
		{"a function added", "func build", "func more() {}\nfunc build", ""},
		{"a builtin hidden", "func build", "func len([]int) int { return 0 }\nfunc build", "Look"},
		{"an initialiser's call", "draw(3)", "draw(4)", everything},
		{"an init function", "func build", "func init() {}\nfunc build", everything},
		{"a TestMain", "func TestB", "func TestMain", everything},
		{"an example's output", "Output: a", "Output: b", "Example"},
		{"the order of tests", "TestA() {}\n\nfunc TestB", "TestB() {}\n\nfunc TestA", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			edit := strings.NewReplacer(tt.from, tt.to).Replace
			before, after := parse(code, tests), parse(edit(code), edit(tests))
			if tt.name == "line ends" { // An example counts byte for byte.
				after = parse(edit(code), tests)
			}
			changed, cause := outlineOf(after).ChangedSince(outlineOf(before))
			var names []string
			for _, key := range slices.Sorted(maps.Keys(changed)) {
				names = append(names, key.Name())
			}
			got := strings.Join(names, " ")
			switch {
			case cause != "":
				got = everything
			case before.Sum == after.Sum && got == "":
				got = nothing
			}
			if got != tt.want {
				t.Errorf("changed: %q, want %q", got, tt.want)
			}
		})
	}
}

func TestChangedInTestsLeavesOutOtherCode(t *testing.T) {
	edit := strings.NewReplacer("return n }", "return -n }", "draw(3)", "draw(4)", "TestB() {}", "TestB() { draw(1) }\nfunc helper() {}").Replace
	changed := outlineOf(parse(edit(code), edit(tests))).ChangedInTests(outlineOf(parse(code, tests)))
	if got := slices.Sorted(maps.Keys(changed)); !slices.Equal(got, []Key{"p TestB", "p helper"}) {
		t.Errorf("changed: %q", got)
	}
}

func TestWrites(t *testing.T) {
	for body, want := range map[string]string{
		"v = 1; w++":             "[p v p w]",
		"v.f[0].g = 1; f(&w)":    "[p v p w]",
		"delete(v, 1); w.Add(1)": "[p v p w]",
		"v := w; x = v.Added()":  "[]",
		"rand.v = 1; F.Set()":    "[]",
	} {
		pkg := parse("package p\nimport \"math/rand\"\nvar v, w T\nfunc F() { "+body+" }", tests)
		if got := fmt.Sprint(outlineOf(pkg).Writes("p F")); got != want {
			t.Errorf("%s writes %s, want %s", body, got, want)
		}
	}
}

func TestMentions(t *testing.T) {
	o := outlineOf(parse(code, tests))
	if !o.Mentions(KeyOf("p", "Look"), "table") || o.Mentions(KeyOf("p", "Look"), "seed") || o.Mentions(KeyOf("p", "undeclared"), "table") {
		t.Error("only Look should mention table, and nothing seed")
	}
}

func TestAVariableThatMayRunCodeIsAnInitialiser(t *testing.T) {
	const imports = `import ("bytes"; "errors"; "fmt"; "other"; "regexp"; "strings")`
	const later = "package p\ntype T struct{}\nvar fp *func(any) I\nfunc max(a, b int) int"
	for spec, want := range map[string]bool{
		"v = (*fp)()":                      true,
		"_ I = (*fp)(nil)":                 true,
		"v = (*other.Pointer)(nil)":        true,
		"_ I = (*other.Pointer)(1)":        true,
		"v = max(1, 2)":                    true,
		`v = strings.Map(f, "a")`:          true,
		"v = bytes.FieldsFunc(b, f)":       true,
		`v, _ = regexp.MatchReader("", r)`: true,
		"v = errors.Is(a, b)":              true,
		`v = fmt.Sprintf("%v", stringer)`:  true,
		"_ I = (*T)(nil)":                  false,
		"_ I = (*other.T)(nil)":            false,
		"_ I = (*G[int, int])(nil)":        false,
		"v = (*T)(p)":                      false,
		"v = min(1, 2)":                    false,
		`v = []byte(strings.ToLower(s))`:   false,
		"v = errors.New(s)":                false,
		`v = fmt.Errorf("no %d", 1)`:       false,
		"v = func() { (*fp)() }":           false,
	} {
		if got := len(parse("package p\n"+imports+"\nvar "+spec, later).initialisers) > 0; got != want {
			t.Errorf("var %s: got %t, want %t", spec, got, want)
		}
	}
}

func TestAFunctionMentionsAnImportByItsPath(t *testing.T) {
	text := []byte("package p\nimport reg \"x/registry\"\nfunc F() { reg.Get() }\nfunc G() {}\n")
	o := Join(map[string]string{}, []*Package{Parse("p", []File{{Name: "p.go", Text: text}}, nil)})
	if f, g := o.Mentions(KeyOf("p", "F"), "x/registry"), o.Mentions(KeyOf("p", "G"), "x/registry"); !f || g {
		t.Errorf("F mentions it: %t; G does: %t", f, g)
	}
}
