package audit

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// mostListed is the most tests in each list of the text. The JSON form lists them all.
const mostListed = 20

type page struct {
	strings.Builder
	*Audit
	dir string
}

// WriteText writes the audit for someone whose working directory is dir.
func (a *Audit) WriteText(w io.Writer, dir string) error {
	p := &page{Audit: a, dir: dir}
	p.list("Run code, but no check of theirs caught a fault; add an assertion:", p.where(assertsNothing), func(t *Test) string {
		if t.Verdict == CrashOnly {
			return "kills " + humanize.Count(t.Kills, "mutant") + ", but only by crashing"
		}
		return "kills nothing"
	})
	p.list("Another test has all their kills; give them an input of their own:", p.where(isCovered), func(t *Test) string {
		return humanize.Count(t.Kills, "kill") + ", covered by " + strings.TrimPrefix(t.CoveredBy, t.suite.Path+".")
	})
	p.list("Not judged; let them set up what they need:", p.where(func(t *Test) bool { return t.NeedsOthers && t.parent == nil }), func(*Test) string {
		return "passes only after other tests"
	})
	p.list("Flaky, so they kill nothing:", p.where(func(t *Test) bool { return t.Verdict == Flaky }), func(*Test) string { return "fails now and then without any mutant" })
	p.list("Cost a mutation run most for what they kill; make them quicker, or let -short skip them:", p.mostExpensive(), func(t *Test) string {
		return fmt.Sprintf("%.2f s for each of %s, and kills %s", t.Seconds, humanize.Count(t.Infects, "mutant"), humanize.Number(t.Kills))
	})
	p.smallSet()
	for _, notice := range a.Notices {
		fmt.Fprintf(p, "note: %s\n", notice)
	}
	p.tally()
	_, err := fmt.Fprintln(w, terminal.Block(p.String()))
	return err
}

// assertsNothing reports whether a test is to be listed as lacking an assertion. A test that runs none of the mutated code is
// not, and neither is a subtest whose parent has the same problem.
func assertsNothing(t *Test) bool {
	if t.parent != nil {
		return failsNoAssertion(t) && !failsNoAssertion(t.parent)
	}
	return failsNoAssertion(t) && t.Reaches+t.Kills > 0
}

func failsNoAssertion(t *Test) bool { return t.Verdict == KillsNothing || t.Verdict == CrashOnly }

// isCovered reports whether a test is to be listed as redundant. A subtest is listed only if its parent is needed.
func isCovered(t *Test) bool {
	return t.Verdict == Redundant && (t.parent == nil || t.parent.Verdict == Needed)
}

// where returns the tests that satisfy a condition, the top-level ones first.
func (p *page) where(holds func(*Test) bool) []*Test {
	tests := slices.DeleteFunc(slices.Clone(p.Tests), func(t *Test) bool { return !holds(t) })
	depth := func(t *Test) int { return min(strings.Count(t.local, "/"), 1) }
	slices.SortStableFunc(tests, func(a, b *Test) int { return depth(a) - depth(b) })
	return tests
}

// mostExpensive returns the few tests that cost most for each kill. A test's cost is the time that it would take to run once
// for each mutant that it infects.
func (p *page) mostExpensive() []*Test {
	const shown, leastSeconds = 5, 1
	cost := func(t *Test) float64 { return t.Seconds * float64(t.Infects) }
	tests := p.where(func(t *Test) bool { return cost(t) >= leastSeconds })
	slices.SortStableFunc(tests, func(a, b *Test) int { return cmp.Compare(cost(b)/float64(b.Kills+1), cost(a)/float64(a.Kills+1)) })
	return tests[:min(len(tests), shown)]
}

func (p *page) list(heading string, tests []*Test, describe func(*Test) string) {
	if len(tests) == 0 {
		return
	}
	fmt.Fprintln(p, heading)
	for _, t := range tests[:min(len(tests), mostListed)] {
		fmt.Fprintf(p, "  %s:%d: %s: %s\n", p.roots.Path(&result.Mutant{Module: t.Module, File: t.File}, p.dir), t.Line, t.local, describe(t))
	}
	if len(tests) > mostListed {
		fmt.Fprintf(p, "  and %s more, which --json lists\n", humanize.Number(len(tests)-mostListed))
	}
	fmt.Fprintln(p)
}

func (p *page) smallSet() {
	if len(p.Stages) == 0 {
		return
	}
	tests, seconds, allSeconds := p.where(func(t *Test) bool { return t.parent == nil }), 0.0, 0.0
	for i, t := range tests {
		if i == 0 || t.suite != tests[i-1].suite {
			allSeconds += t.suite.Profile.Whole.Wall.Seconds()
		}
	}
	for _, stage := range p.Stages {
		seconds += stage.Seconds
	}
	fmt.Fprintf(p, "For a quick first stage in CI, %s of %s keep every kill, in %.2f s of %.2f s:\n",
		humanize.Number(len(p.Minimal)), humanize.Count(len(tests), "test"), min(seconds, allSeconds), allSeconds)
	for _, stage := range p.Stages {
		fmt.Fprintf(p, "  go test -run '%s' %s\n", stage.Run, stage.Package)
	}
	fmt.Fprintln(p)
}

func (p *page) tally() {
	counts, total := map[Verdict]int{}, 0
	for _, t := range p.Tests {
		if t.parent == nil {
			counts[t.Verdict]++
			total++
		}
	}
	var parts []string
	for _, verdict := range []Verdict{Needed, Redundant, CrashOnly, KillsNothing, Flaky} {
		if counts[verdict] > 0 {
			parts = append(parts, humanize.Number(counts[verdict])+" "+string(verdict))
		}
	}
	fmt.Fprintf(p, "%s, judged by %s: %s\n", humanize.Count(total, "test"), humanize.Count(p.Mutants, "mutant"), cmp.Or(strings.Join(parts, ", "), "none ran"))
	fmt.Fprintln(p, "A test can guard what no mutant models, so none of this shows that a test is useless.")
}
