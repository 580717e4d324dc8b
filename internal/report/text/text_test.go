package text

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

func printed(t *testing.T, run *reporttest.Run, style terminal.Style, write func(*Printer) error) string {
	t.Helper()
	var b strings.Builder
	if err := write(NewPrinter(&b, run.Tree(), style)); err != nil {
		t.Fatal(err)
	}
	return filepath.ToSlash(b.String())
}

func report(t *testing.T, run *reporttest.Run, findings int) string {
	t.Helper()
	return printed(t, run, terminal.Style{}, func(p *Printer) error { return p.Report(run.WithFindings(), Limits{findings, 2, 2, 1}) })
}

func TestReport(t *testing.T) {
	// A raw string cannot hold the backquotes around code.
	got := strings.ReplaceAll(report(t, reporttest.Shop(t), 5), "`", "'")
	reporttest.Equal(t, got, `cart/total.go:15:24: add assertion (high priority)
  Every test still passes if the body of 'record' is just '{}'. Check that 'sales' goes up by one. It is reached through 'Total'.
  Extend TestTotal.
    15 - func record(price int) {
    16 -     sales++
    17 -     revenue += price
    18 - }
       + func record(price int) {}
  2 mutants · gomut show f-u2931c3k

cart/total.go:10:16: add input
  No test calls 'Total' where 'price > 1000'. The test needs 3 cases.
  - line 10: Add a case where 'price > 1000', and check that it returns 'price - 50'.
  - line 5: Add a case where 'age' is exactly '18', and check that 'price = price / 2' is skipped.
  - and 1 more case: 'gomut show f-fq00pj6d'
  Extend TestTotal.
  3 mutants · gomut show f-fq00pj6d

pay/refund.go:3:32: add test
  No test calls 'Refund'. Check that it returns 'paid - fee'.
  2 mutants · gomut show f-q8b65kgf

1 mutant undecided (flaky): TestRetry fails at random
  pay/refund.go:8:16  m9  != becomes ==

package                mutants  detected  survived  not covered  other  score
example.com/shop/cart        6         1         4            1      0  16.6%
example.com/shop/pay         7         1         0            2      4  33.3%
total                       13         2         4            3      4  22.2%

13 mutants: 1 killed, 1 timed out, 4 survived, 3 not covered, 1 equivalent, 1 not viable, 1 ignored, 1 undecided
Score 22.2%: 2 of 9 detected (efficacy 20.0%, coverage 66.6%)
`)
}

func TestReportCountsWhatItLeavesOut(t *testing.T) {
	run := reporttest.Shop(t)
	for i, note := range []string{"a", "b", "b"} {
		run.Mutants[10+i].Verdict = result.Verdict{Status: result.Undecided, Reason: result.Error, Note: note}
	}
	reporttest.Contains(t, report(t, run.Summarized(), 2), "Not shown: 1 finding (1 normal). See all with:\n  gomut report --report html",
		"2 mutants undecided (error): b\n", "  and 1 more\n", "Undecided for 1 other cause:")
}

func TestReportSaysHowFarToTrustIt(t *testing.T) {
	run := reporttest.Shop(t)
	run.Mutants = run.Mutants[6:8]
	run.Mutants[0].Reused, run.Mutants[1].Rebuilt = true, true
	run.Quick, run.GeneratedFiles, run.Notices, run.Shard = true, 3, []result.Notice{{Code: result.CodeTestsSkipped, Text: "TestX is skipped"}}, &result.Shard{Index: 2, Count: 4}
	run.Summarized().Summary.Sample = &result.Sample{Seed: 7, Generated: 1200, Sampled: 2, Low: new(0.0), High: new(65.8)}
	reporttest.Contains(t, report(t, run, 5), "note: this is shard 2 of 4", "sample of 2 out of 1,200 mutants (seed 7)", "0.0% to 65.8%",
		"note: --quick:", "3 generated files left out", "1 verdict reused", "1 mutant judged by rebuilding", "note: TestX is skipped [tests-skipped]",
		"\nWARNING: no mutant was killed or survived")
}

func TestReportWithoutMutants(t *testing.T) {
	reporttest.Equal(t, report(t, reporttest.New(t), 5), "No mutants to judge.\n")
}

func TestShow(t *testing.T) {
	run := reporttest.Shop(t)
	show := func(p *Printer) error { return p.Show(&run.Mutants[1]) }
	reporttest.Equal(t, printed(t, run, terminal.Style{}, show), `cart/total.go:6:11: price / 2 becomes price * 2

     3   // Total is the price after the discount for minors.
     4   func Total(price, age int) int {
     5       if age < 18 {
     6 -         price = price / 2
       +         price = price * 2
     7       }
     8       record(price)
     9       if price > 1000 {

Mutant:    m2 (arithmetic)
Package:   example.com/shop/cart
Function:  Total
Verdict:   killed/test-failed: a test failed
Killed by: example.com/shop/cart.TestTotal
Reproduce: gomut run --fresh --mutant m2

  | total_test.go:9: got 200, want 50
`)
	reporttest.Contains(t, printed(t, run, terminal.Style{Color: true}, show), "\x1b[31;7m/\x1b[0m", "\x1b[32;7m*\x1b[0m")
	run.Remove("cart/total.go")
	reporttest.Contains(t, printed(t, run, terminal.Style{}, show), "6 - price / 2\n", "cart/total.go cannot be read")
}

func TestShowFinding(t *testing.T) {
	run := reporttest.Shop(t)
	rep := run.WithFindings()
	at := slices.IndexFunc(rep.Findings, func(f result.Finding) bool { return f.Function == "Total" })
	reporttest.Contains(t, printed(t, run, terminal.Style{}, func(p *Printer) error { return p.ShowFinding(rep, &rep.Findings[at]) }),
		"  - line 5: Add a case where `age` is exactly `18`", "  - line 8: ", "  - line 10: ",
		"cart/total.go:5:9: < becomes <= (survived/not-infected) m1\n     5 - if age < 18 {\n", "Reproduce: gomut run --mutant m4 --mutant m1 --mutant m3\n")
}

func TestList(t *testing.T) {
	run := reporttest.Shop(t)
	reporttest.Equal(t, printed(t, run, terminal.Style{}, func(p *Printer) error { return p.List(run.Mutants[10:12]) }),
		`pay/refund.go:9:10  m11  arithmetic  * becomes /
pay/refund.go:10:7  m12  literal     "try " becomes "" (ignored/logging)
`)
}

func TestProvisionalSurvivorsAreListed(t *testing.T) {
	run := reporttest.Shop(t)
	run.Mutants[0].Verdict = result.Verdict{Status: result.Undecided, Reason: result.Interrupted, Provisional: result.Survived, Note: "time was up"}
	run.Summary = new(result.Summarize(run.Mutants))
	reporttest.Contains(t, report(t, run, 5),
		"1 mutant undecided (interrupted), survived so far: time was up\n  cart/total.go:5:9  m1", " undecided (1 survived so far)\n")
}
