package schemata_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomut/gomut/schemata"
)

const surroundings = `package p

import ("strings"; renamed "example.com/other"; "errors"; "fmt")

type (
	pair struct{ a, b int }
	flag bool
	name = string
)

func (p *pair) change()  {}
func (p pair) look() int { return 0 }
func call(...any) int
func two(int) (int, bool)

var fixed, changed, Exported int

func F(n, assigned, captured, both, addressed int, s string, xs []int, m map[int]int, c chan int, v any,
	p *pair, looked, method, field pair, read, sliced, element [2]int) {
	changed, assigned, both = 1, 1, 1
	_ = func(own int) { own++; _, _ = captured, both }
	_, _, _, _, _ = &(addressed), &field.a, sliced[:], &element[0], read[0]
	_, _, _, _ = looked.look(), &p.a, &xs[0], xs[:]
	method.change()
	_, _, _, _ = strings.Map, renamed.Count, errors.New, fmt.Errorf
	%s
}`

// schemas returns a function that says what the operator makes of one statement in the surroundings.
func schemas(t *testing.T, operator string) func(stmt string) string {
	in := input(t, operator)
	return func(stmt string) string {
		in.Sources = []schemata.Source{source("p.go", fmt.Sprintf(surroundings, "/*§*/"+stmt))}
		pkg, _ := analyze(t, in)
		_, schema, _ := strings.Cut(readable(rewrite(t, pkg, in).Files[0]), "/*§*/")
		schema, _, _ = strings.Cut(schema, "\n")
		return schema
	}
}

// A helper reads its operands before the statement's later calls, which is right only if no call can tell.
func TestWhatAHelperMayReadEarly(t *testing.T) {
	schemaOf := schemas(t, "unary")
	for want, operands := range map[bool]string{
		true: `n; assigned; captured; fixed; looked.a; renamed.Limit + n; (-n); n/2; n<<1; len(s); len(xs); int(float64(n)); call(both)
			<-c; len([]int{n}); len(string(rune(n))); pair{a: n}.b; len([]bool{n < 1, n == 1, v == nil, nil != p}); len([]any{map[int]int{n: 1}, func() { both++ }})`,
		false: `both; addressed; changed; Exported; renamed.Count; field.b; method.a; len([]any{sliced}); len([]any{element}); p.a; xs[0]; 1/n; 1%n; n<<n; n>>n
			len(m); cap(xs); v.(int); (*p).a; len([]any{[2]int(xs)}); len([]any{p.look}); len([]bool{v == n}); len([]bool{n != v}); len([]any{map[any]int{v: 1}})`,
	} {
		for operand := range strings.SplitSeq(strings.ReplaceAll(operands, "\n\t\t\t", "; "), "; ") {
			if got := schemaOf("_, _ = ^(" + operand + "), call()"); strings.Contains(got, "Not(") != want {
				t.Errorf("%s before a call: %s", operand, got)
			}
		}
	}
	if got := schemaOf("_, _, _ = call(^both), call(), ^both"); strings.Count(got, "Not(") != 2 {
		t.Errorf("an argument is read before later calls anyway, and no call follows the last operand: %s", got)
	}
}

// A probe may compare a condition with its forced value only if skipping it skips nothing else.
func TestWhatCountsAsAnEffect(t *testing.T) {
	schemaOf := schemas(t, "loop")
	for want, conditions := range map[bool]string{
		false: `xs[n] > 1; len(make([]int, n)) > 1; int8(n) > 1; strings.HasPrefix(s, s); errors.New(s) != nil; []any{func() { call() }} != nil`,
		true: `call() > 1; <-c > 1; looked.look() > 1; copy(xs, xs) > 1; append(xs, 1) != nil; recover() != nil; renamed.Level() > 1
			strings.Map(nil, s) > s; fmt.Sprintf(s) > s; errors.New(s).Error() > s`,
	} {
		for condition := range strings.SplitSeq(strings.ReplaceAll(conditions, "\n\t\t\t", "; "), "; ") {
			if got := schemaOf("for (" + condition + ") {}"); strings.Contains(got, "Saw(") == want {
				t.Errorf("%s: %s", condition, got)
			}
		}
	}
}

func TestWhereCopiesGo(t *testing.T) {
	schemaOf := schemas(t, "argument")
	const closure, choice, rebuild = "func() (", "} else {", ""
	for stmt, want := range map[string]string{
		"call(n)":                                                          choice,
		"c <- call(n)":                                                     choice,
		"call(n, recover())":                                               choice,
		"k, _ := two(n); _ = k":                                            "_1 bool); ",
		"k, _ := m[call(n)]; _ = k":                                        "_1 bool); ",
		"var k, _ any = two(n); _ = k":                                     "_0 any, ",
		"if call(n) > 0 {}":                                                closure,
		"if c <- call(n); true {}":                                         "func() () {",
		"select { case c <- call(n): }":                                    "c <-  func() (",
		"if call(n, func() { recover() }) > 0 {}":                          closure,
		"if call(n, recover(), 1) > 0 {}":                                  rebuild,
		"for xs[call(n)] = range xs {}":                                    rebuild,
		"for _, xs[call(n)] = range xs {}":                                 rebuild,
		"select { case xs[call(n)] = <-c: }":                               rebuild,
		"k, l := call(n), renamed.Level(); _, _ = k, l":                    rebuild,
		"k, o := call(n), renamed.Tracer{}; _, _ = k, o":                   " renamed.Tracer); ",
		"k, o := call(n), name(``); _, _ = k, o":                           "_1 name); ",
		"o := name(``); { name, k := o, call(n); _, _ = k, name }":         "_0 name; ",
		"o, name := name(``), 0; k, l := o, call(n); _, _, _ = k, l, name": "_0 string; ",
		"call(n, `" + strings.Repeat("x", 8100) + "`)":                     choice,
		"call(n, `" + strings.Repeat("x", 8200) + "`)":                     rebuild,
	} {
		got := schemaOf(stmt)
		if !strings.Contains(got, want) || want == rebuild && strings.Contains(got, "On()") || want == choice && strings.Contains(got, closure) {
			t.Errorf("%.60s: want %q in %.300s", stmt, want, got)
		}
	}
}

func TestAPatchKeepsTheLastUseOfAName(t *testing.T) {
	for body, want := range map[string]bool{
		"v := T{}; _ = v; return v.n":               false,
		"v := T{}; v = T{}; return v.n":             true,
		"v, w := 1, 2; _ = w; return v + w":         true,
		"v := 1; return []T{{n: v}}[0].n":           true,
		"return func() int { v := 1; return v }() ": false,
	} {
		mutants := mutantsOf(t, "return", "package p\ntype T struct{ n int }\nfunc F() int { "+body+" }")
		if got := mutants[0].Patch.Replacement; strings.Contains(got, "if false") != want {
			t.Errorf("%s: %s", body, got)
		}
	}
}

func TestZeroValuesAreNotZeroedAgain(t *testing.T) {
	const text = "package p\nconst (no, yes, blank, word, zero, one = false, true, ``, `w`, 0.0, 1)\ntype T struct{ V %s }\nvar _ = T{V: %s}"
	for typ, values := range map[string][2]string{
		"bool": {"no", "yes"}, "string": {"blank", "word"}, "float64": {"zero", "one"}, "any": {"nil", "zero"},
		"[1]int": {"([1]int{})", "[1]int{one}"}, "[]int": {"*new([]int)", "[]int{}"}, "int": {"*new(int)", "*new(one)"},
	} {
		for want, value := range values {
			if got := len(mutantsOf(t, "field", fmt.Sprintf(text, typ, value))); got != want {
				t.Errorf("%s as a %s: %d mutants, want %d", value, typ, got, want)
			}
		}
	}
}

func TestConstantsStayInRange(t *testing.T) {
	for code, want := range map[string]int{
		"uint8(254)": 1, "uint8(255)": 0, "uint8(0 - 0)": 1, "int8(0 - 127)": 2, "int8(0 - 128)": 1, "uint64(1<<64 - 1)": 1,
		"float32(1.5e38 * 2)": 0, "float64(1.5e38 * 2)": 1, "int(4.0 / 2)": 0,
	} {
		if got := mutantsOf(t, "literal", "package p\nvar _ = "+code); len(got) != want {
			t.Errorf("%s: %d mutants, want %d", code, len(got), want)
		}
	}
	// Against a variable, only the operand's own type limits it.
	for code, want := range map[string]int{"u + (0 - 0)": 1, "u + 255": 0, "i + -128": 0, "i + -127": 1, "f + 1.5e38*2": 0, "i + 4.0/2": 0} {
		if got := mutantsOf(t, "literal", "package p\nvar (u uint8; i int8; f float32)\nvar _ = "+code); len(got) != want {
			t.Errorf("%s: %d mutants, want %d", code, len(got), want)
		}
	}
}
