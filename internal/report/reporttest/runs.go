package reporttest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
)

const total = `package cart

// Total is the price after the discount for minors.
func Total(price, age int) int {
	if age < 18 {
		price = price / 2
	}
	record(price)
	if price > 1000 {
		return price - 50
	}
	return price
}

func record(price int) {
	sales++
	revenue += price
}
`

const refund = `package pay

func Refund(paid, fee int) int {
	return paid - fee
}

func Retry(n int) {
	for i := 0; i != n; i++ {
		wait(n * 1)
		log("try " + name)
	}
}
`

// Caught returns the verdict of a mutant that the named test of package cart kills.
func Caught(test string) result.Verdict {
	return result.Verdict{Status: result.Killed, Reason: result.TestFailed, KilledBy: Module + "/cart." + test}
}

// Missed returns the verdict of a survivor that TestTotal comes closest to.
func Missed(reason result.Reason) result.Verdict {
	return result.Verdict{Status: result.Survived, Reason: reason, Tests: []string{Module + "/cart.TestTotal"}}
}

// Shop returns a small run with every status and every kind of finding.
func Shop(t testing.TB) *Run {
	r := New(t)
	uncovered := result.Verdict{Status: result.NotCovered}
	f := r.Write("cart/total.go", total)
	f.Mutate("Total", "boundary", "<", "<=", Missed(result.NotInfected)).DiffersWhen = "age == 18"
	f.Mutate("Total", "arithmetic", "price / 2", "price * 2", Caught("TestTotal")).Output = "total_test.go:9: got 200, want 50\n"
	f.Mutate("Total", "statement", "record(price)", "", Missed(result.NotCaught)).Replacement = "if false { record(price) }"
	f.Mutate("Total", "arithmetic", "-", "+", uncovered)
	f.Mutate("record", "body", "{\n\tsales++\n\trevenue += price\n}", "{}", Missed(result.NotCaught))
	f.Mutate("record", "incdec", "++", "--", Missed(result.NotCaught))

	f = r.Write("pay/refund.go", refund)
	f.Mutate("Refund", "body", "{\n\treturn paid - fee\n}", "{ return 0 }", uncovered)
	f.Mutate("Refund", "arithmetic", "-", "+", uncovered)
	f.Mutate("Retry", "negate", "!=", "==", result.Verdict{Status: result.Undecided, Reason: result.Flaky, Note: "TestRetry fails at random"})
	f.Mutate("Retry", "incdec", "++", "--", result.Verdict{Status: result.Timeout, Reason: result.Steps})
	f.Mutate("Retry", "arithmetic", "*", "/", result.Verdict{Status: result.Equivalent, Reason: result.SameCode})
	f.Mutate("Retry", "literal", `"try "`, `""`, result.Verdict{Status: result.Ignored, Reason: result.Logging})
	f.Mutate("Retry", "variable", "name", "n", result.Verdict{Status: result.NotViable})
	return r.Summarized()
}

// Markup is a hostile text. It has characters with a special meaning in each of the formats and in a terminal, which must be
// escaped.
const Markup = "</script><img src=x> ]]> ``` [a](b) @team {0} 50% \x1b[2J \u202e"

// Awkward returns a run with Markup in its source, test names, test output and notices.
// Its file has a byte order mark, CRLF line ends, no final one, and characters of two UTF-16 units.
func Awkward(t testing.TB) *Run {
	r := New(t)
	literal := `"` + Markup + `"`
	f := r.Write("a b,c/ü.go", "\ufeffpackage p\r\n\r\nvar ok = \"é😀\" != name\r\nvar s = "+literal+"\r\nvar n = 7")
	f.Mutate("ok", "negate", "!=", "==", Missed(result.NotCaught))
	f.Mutate("s", "literal", literal, `""`, result.Verdict{Status: result.Survived, Reason: result.NotCaught, Tests: []string{"Test" + Markup}})
	f.Mutate("n", "literal", "7", "8", Caught("Test"+Markup)).Output = Markup + "\n::error::second line\n"
	r.Notices = []result.Notice{{Code: result.CodeFlakyTest, Text: Markup + "\n::error::second line"}}
	return r.Summarized()
}

// Large returns a run with five mutants, one of them surviving, in each function of each file.
func Large(t testing.TB, files, functions int) *Run {
	r := New(t)
	for i := range files {
		var src strings.Builder
		src.WriteString("package p\n")
		for n := range functions {
			fmt.Fprintf(&src, "\n// F%d scales a.\nfunc F%[1]d(a int) int {\n\tif a < %[1]d {\n\t\treturn a * %[1]d // small\n\t}\n\treturn a + %[1]d\n}\n", n)
		}
		f := r.Write(fmt.Sprintf("p%d/f%d.go", i/10, i), src.String())
		killed := Caught("TestScale")
		killed.Output = strings.Repeat("    scale_test.go:12: got 41, want 42\n", 5)
		for n := range functions {
			mutate := func(operator, original, replacement string, v result.Verdict) {
				f.Mutate(fmt.Sprint("F", n), operator, fmt.Sprint(original, n), fmt.Sprint(replacement, n), v)
			}
			mutate("boundary", "< ", "<= ", Missed(result.NotCaught))
			mutate("negate", "< ", ">= ", killed)
			mutate("arithmetic", "* ", "/ ", result.Verdict{Status: result.NotCovered})
			mutate("arithmetic", "+ ", "- ", killed)
			mutate("literal", "+ ", "+ 1", killed)
		}
	}
	return r.Summarized()
}
