package github

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
)

func seven() PullRequest { return PullRequest{MaxFindings: 7} }

func TestAnnotations(t *testing.T) {
	reporttest.Contains(t, reporttest.Shop(t).Render(seven().WriteAnnotations),
		"::warning file=shop/cart/total.go,line=15,title=record%3A add assertion (high priority)::Every test still passes",
		"%0A+ func record(price int) {}%0Agomut run --fresh --mutant m5\n",
		"\n::warning file=shop/cart/total.go,line=10,col=16,endColumn=16,title=Total%3A add input::No test calls `Total` where `price > 1000`.",
		"%0A- line 8: Check that `record(price)` takes effect.%0AExtend TestTotal.%0A",
		"\n::notice title=gomut::Score 22.2%25: 2 of 9 detected")
	reporttest.Equal(t, reporttest.New(t).Render(seven().WriteAnnotations), "::notice title=gomut::No mutants to judge.\n")
}

func TestTextCannotBecomeACommand(t *testing.T) {
	got := reporttest.Awkward(t).Render(seven().WriteAnnotations)
	reporttest.Equal(t, strings.Count(got, "\n"), 3)
	reporttest.Contains(t, got, "file=shop/a b%2Cc/ü.go,", "50%25", "%0A::error::second line")
}

func TestSummary(t *testing.T) {
	reporttest.Contains(t, reporttest.Shop(t).Render(seven().WriteSummary),
		"**Score 22.2%: 2 of 9 detected", "- 1 mutant undecided (flaky): TestRetry fails at random\n",
		"  + func record(price int) {}\n  ```\n\n  Extend TestTotal. `gomut show f-u2931c3k`\n",
		"- `shop/cart/total.go:10:16` **add input**: No test calls `Total` where `price > 1000`. The test needs 3 cases.\n  - line 10: Add a case",
		"| example.com/shop/cart | 6 | 1 | 4 | 1 | 0 | 16.6% |\n")
}

func TestTextCannotBecomeMarkdown(t *testing.T) {
	reporttest.Contains(t, reporttest.Awkward(t).Render(seven().WriteSummary), "  ````diff\n", `\<img src=x\>`, `\[a\](b) @&#8203;team`)
}

func TestLimits(t *testing.T) {
	run := reporttest.Large(t, 4, 100)
	for i := range run.Mutants {
		run.Mutants[i].Package = fmt.Sprint("example.com/shop/p", i)
		run.Mutants[i].Description = strings.Repeat("😀", 2000)
		run.Notices = append(run.Notices, result.Notice{Text: "TestSlow is skipped"})
	}
	all := PullRequest{MaxFindings: math.MaxInt}
	summary := run.Render(all.WriteSummary)
	if len(summary) > 65_536 {
		t.Errorf("the summary has %d bytes", len(summary))
	}
	reporttest.Contains(t, summary, " more notes:", " more findings:", " more packages:")

	annotations := run.Render(all.WriteAnnotations)
	reporttest.Equal(t, strings.Count(annotations, "::warning "), 10)
	reporttest.Contains(t, annotations, "Not shown: 790 findings")
}

func TestWhatIsNewComesFirst(t *testing.T) {
	run := reporttest.Large(t, 1, 30)
	run.IsNew = func(m *result.Mutant) bool { return m.Function == "F29" }
	run.Gates = []result.Gate{{Name: "--fail-under 50", Passed: true, Reason: "the score is 60%"}, {Name: "--baseline", Reason: "2 mutants are new"}}

	annotations := run.Render(seven().WriteAnnotations)
	first, _, _ := strings.Cut(annotations, "\n")
	reporttest.Contains(t, first, "title=F29%3A add input (new)")
	reporttest.Equal(t, strings.Count(annotations, "::warning "), 7)
	reporttest.Contains(t, annotations, "%0A--fail-under 50 passed: the score is 60%25%0A--baseline failed: 2 mutants are new%0ANot shown: 23 findings")

	summary := run.Render(seven().WriteSummary)
	reporttest.Equal(t, strings.Count(summary, "`gomut show "), 7)
	reporttest.Contains(t, summary, "`--fail-under 50` **passed**: the score is 60%\n", "`--baseline` **failed**: 2 mutants are new\n",
		"30 findings (1 new since the baseline, 30 normal).\n\n- `shop/p0/f0.go:", "**add input (new)**: No test calls `F29`", "And 23 more findings:")
}
