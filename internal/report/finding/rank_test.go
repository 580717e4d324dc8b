package finding_test

import (
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
)

func TestOrder(t *testing.T) {
	for _, tt := range []struct{ name, src, want string }{
		{"a twin yields to another gap", `
func A(n int) int {
	if n == 1 { // not-infected: becomes false
		return 9 // cold
	}
	return n
}
func Twin(n int) int {
	if n == 1 { // not-infected: becomes false
		return 9 // cold
	}
	return n
}
func Other(n int) int {
	if n == 2 { // not-infected: becomes false
		return 9 // cold
	}
	return n
}`, "A Other Twin"},
		{"functions of one shape are twins", `
func A(n int) int { return n * 2 } // cold
func Twin(m int) int { return m * 3 } // cold
func Other(n int) int { return -n * 2 } // cold`, "A Other Twin"},
		{"a wrapper comes after code of its own", `
var total int64
func add(n int64) { total += n }
func Wrapper(n int) { add(int64(n)) } // cold
func Own(n int) int { return n * 2 } // cold`, "Own Wrapper"},
		{"one entry of a table comes after several", `
func One(i int) string { return []string{"a", "b", "c"}[i] } // not-caught: "a"
func Several(i int) string { return []string{"a", "b", "c"}[i+i] } // not-caught: "a" | "b" | "c"`, "Several One"},
		{"a result beside a checked one comes later", `
func pair(n, m int) (int, int) {
	m++
	return n, m // not-caught: n becomes 0
}
func single(n, m int) (int, int) {
	n += m
	return n, n // not-caught: n becomes 0
}`, "single pair"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var order []string
			for _, f := range judged(t, "package cart\n"+tt.src+"\n").WithFindings().Findings {
				order = append(order, f.Function)
			}
			reporttest.Equal(t, strings.Join(order, " "), tt.want)
		})
	}
}
