package github

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
)

func TestAnnotations(t *testing.T) {
	reporttest.Contains(t, reporttest.Shop(t).Render(WriteAnnotations),
		"::warning file=shop/cart/total.go,line=15,title=survived%3A the whole body",
		"\n::warning file=shop/cart/total.go,line=5,col=9,endColumn=9,title=survived%3A < becomes <= in Total::"+
			"no test has age == 18 here: add a case that does%0A- if age < 18 {%0A+ if age <= 18 {%0Agomut run --fresh --mutant m1\n",
		"\n::notice title=gomut::Score 22.2%25: 2 of 9 detected")
	reporttest.Equal(t, reporttest.New(t).Render(WriteAnnotations), "::notice title=gomut::No mutants to judge.\n")
}

func TestTextCannotBecomeACommand(t *testing.T) {
	got := reporttest.Awkward(t).Render(WriteAnnotations)
	reporttest.Equal(t, strings.Count(got, "\n"), 3)
	reporttest.Contains(t, got, "file=shop/a b%2Cc/ü.go,", "50%25", "%0A::error::second line")
}

func TestSummary(t *testing.T) {
	reporttest.Contains(t, reporttest.Shop(t).Render(WriteSummary),
		"**Score 22.2%: 2 of 9 detected", "- 1 mutant undecided (flaky): TestRetry fails at random\n",
		"- `shop/cart/total.go:5:9` **survived**: \\< becomes \\<= in Total\n\n  ```diff\n  - if age < 18 {\n  + if age <= 18 {\n  ```\n",
		"| example.com/shop/cart | 6 | 1 | 4 | 1 | 0 | 16.6% |\n")
}

func TestTextCannotBecomeMarkdown(t *testing.T) {
	reporttest.Contains(t, reporttest.Awkward(t).Render(WriteSummary), "  ````diff\n", `\<img src=x\>`, `\[a\](b) @&#8203;team`)
}

func TestLimits(t *testing.T) {
	run := reporttest.Large(t, 4, 100)
	for i := range run.Mutants {
		run.Mutants[i].Package = fmt.Sprint("example.com/shop/p", i)
		run.Mutants[i].Description = strings.Repeat("😀", 2000)
		run.Notices = append(run.Notices, result.Notice{Text: "TestSlow is skipped"})
	}
	summary := run.Render(WriteSummary)
	if len(summary) > 65_536 {
		t.Errorf("the summary has %d bytes", len(summary))
	}
	reporttest.Contains(t, summary, " more notes:", " more findings:", " more packages:")

	annotations := run.Render(WriteAnnotations)
	reporttest.Equal(t, strings.Count(annotations, "::warning "), 10)
	reporttest.Contains(t, annotations, "790 more findings")
}
