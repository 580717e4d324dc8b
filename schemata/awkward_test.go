package schemata_test

import (
	"strings"
	"testing"
)

// Each of these has a mutant whose usual patch or schema would not compile.
func TestAwkwardSurroundings(t *testing.T) {
	for _, code := range []string{
		`import . "strings"; func F(s string) bool { return HasPrefix(s, s) }`,
		`import . "example.com/other"; func F(n int) Tracer { k, v := n + 1, Tracer{}; _ = k; return v }`,
		`import _ "example.com/other"; import o "example.com/other"; func F(v o.Tracer) (o.Tracer, int) { return v, 1 }`,
		`import "errors"; var E = errors.New(""); func F(errors int) error { return nil }`,
		`import "example.com/other"; func F(n uint) int8 { return other.Limit<<n + -other.Limit>>n }`,
		`const one = 1; func F(n uint) int8 { return one>>n + min(one, 2)<<n }`,
		`func F[T any](v T, new int) T { return v }`,
		`func F(new int) (int, func()) { nil := func() {}; return new, nil }`,
		`func F(m map[int]int, n int) { k, _ := m[n+1]; _, ok := any(n * k).(int); _ = ok }`,
		`func F(n int) (r int) { r, k := n+1, 2; return r + k }`,
		`func F(v any) (r int) { r, ok := v.(int); _ = ok; return r + 1 }`,
		`func F(n int) int { return(n)|-n&^n }`,
		`func F(c chan int) { outer: for range c { inner: for range c { continue outer; break inner } } }`,
		`import "unsafe"; func F(n int) uintptr { return unsafe.Sizeof(n+1) + 1 }`,
		`var _ = "a"; func F() { var s = "b"; _ = s }`,
		`func F(x int8, n uint) int8 { x >>= -(1<<n) * 2; return x << (1<<(1<<n) - 2) }`,
		`func F(xs []int) int { gomutRound := 1; for range xs { gomutRound *= 2 }; return gomutRound }`,
		`var gomutRound, gomutRound2 []string; func F() []string { for range gomutRound { println() }; return gomutRound2 }`,
		`var _gomut_live, _gomut2_hot int; func F(_gomut_sites, _gomut_0 int) int { return _gomut_sites + _gomut_0 }`,
		`func F(n int) int { _gomut_a: for n > 0 { a: for { n--; if n > 3 { continue a }; continue _gomut_a } }; return n }`,
		`func F(x uint) uint { return x<<(1-1) + x<<0 }`,
	} {
		text := "package p; " + code
		in := input(t, "all,-constant", source("p.go", text))
		pkg, mutants := analyze(t, in)
		rewrite(t, pkg, in)
		for _, m := range mutants {
			if _, err := in.Importer.(stubImporter).check("p", source("p.go", apply(text, m.Patch))); err != nil {
				t.Errorf("%s: %s: %v", code, m.Description, err)
			}
		}
	}
}

func TestFunctionsThatMustNotGrowGetNoSchemata(t *testing.T) {
	for directive, want := range map[string]int{"nosplit": 0, "norace": 0, "systemstack": 0, "noinline": 1} {
		in := input(t, "incdec", source("p.go", "package p\n//go:"+directive+"\nfunc F(n int) { n++ }"))
		if pkg, _ := analyze(t, in); len(rewrite(t, pkg, in).Sites) != want {
			t.Errorf("%s: want %d", directive, want)
		}
	}
}

func TestSchemataComputeInTheCompilersTypes(t *testing.T) {
	for _, c := range []struct{ operator, code, want string }{
		{"literal", `func F[T float32 | float64](x T) T { return x * 0.1 }`, "0.1, 1.1)"},
		{"literal", `func F[T float32 | int](x T) T { return x * 16777216 }`, "16777216, 16777217)"},
		{"literal", `func F(x int, n uint) int { return x >> (1 << n) }`, "Pick[uint]"},
		{"arithmetic", `func F(x int, n uint) { x <<= 1<<n - 2 }`, "Sub[uint]"},
		{"bitwise", `func F(x int, n int8) int { return x >> (n << 1) }`, "Shr(&s[0], x ,"},
		{"unary", `func F(x int, n uint) int { return x >> ^(1 << n) }`, "Not[uint]"},
	} {
		in := input(t, c.operator, source("p.go", "package p; "+c.code))
		pkg, _ := analyze(t, in)
		if got := readable(rewrite(t, pkg, in).Files[0]); !strings.Contains(got, c.want) {
			t.Errorf("no %s in\n%s", c.want, got)
		}
	}
}
