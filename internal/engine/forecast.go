package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
)

// longRun is the estimated time above which the user is told how to shorten the run.
const longRun = 2 * time.Minute

// A forecast is what the profiles say of the judging to come.
type forecast struct {
	wall  time.Duration
	suite *probe.Profile // the suite whose trials will take longest
	// slowest holds that suite's few slowest tests; see slowestTests.
	slowest     []probe.Test
	isExclusive bool // that suite's trials run one at a time
	otherJudges bool // some mutants are judged by more than one suite
}

// forecast tells the user what the pass will cost and, if that is much, what would help.
func (p *pass) forecast() {
	var f forecast
	costs := map[*judge.Suite]time.Duration{}
	for _, j := range p.jobs {
		f.otherJudges = f.otherJudges || len(j.Suites) > 1
		for _, s := range j.Suites {
			if j.Earlier == nil || !s.Drifts[j.Earlier.Versions[s.Path]].MayStand() {
				costs[s] += judge.Estimate(&j.Case, s)
			}
		}
	}
	var highestCost time.Duration
	for _, s := range p.suites {
		cost, isExclusive := costs[&s.Suite], s.Trust.Access() == probe.Exclusive
		if !isExclusive {
			cost /= time.Duration(p.budget.Processors)
		}
		f.wall += cost
		if cost > highestCost {
			highestCost, f.suite, f.isExclusive = cost, s.Profile, isExclusive
		}
	}
	if f.suite != nil {
		f.wall = max(f.wall, f.suite.Whole.Wall)
		f.slowest = slowestTests(f.suite)
	}
	p.events.emit(Estimated{f.wall})
	if f.wall > longRun {
		p.events.emit(Noticed{result.Noticef(result.CodeLongRun, "%s", f.advice(p.options, p.isNarrow)), true})
	}
}

// slowestTests returns up to three tests that each take a tenth of a suite's time or more.
func slowestTests(p *probe.Profile) []probe.Test {
	tests := slices.DeleteFunc(slices.Clone(p.Tests), func(t probe.Test) bool { return t.Cost.Wall < p.Whole.Wall/10 })
	slices.SortStableFunc(tests, func(a, b probe.Test) int { return cmp.Compare(b.Cost.Wall, a.Cost.Wall) })
	return tests[:min(len(tests), 3)]
}

// advice names what makes the run long, and the flags that would cut it, other than those in use.
func (f forecast) advice(o Options, isNarrow bool) string {
	seconds := func(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }
	var blamed, names, flags []string
	if f.suite.Startup.Wall > f.suite.Whole.Wall/4 {
		blamed = append(blamed, "its TestMain and initialisers "+seconds(f.suite.Startup.Wall))
	}
	for _, test := range f.slowest {
		blamed, names = append(blamed, test.Name+" "+seconds(test.Cost.Wall)), append(names, test.Name)
	}
	text := fmt.Sprintf("this will take about %s, mostly in the tests of %s, which take %s", f.wall.Round(time.Minute), f.suite.Suite.Path, seconds(f.suite.Whole.Wall))
	if len(blamed) > 0 {
		text += " (" + strings.Join(blamed, ", ") + ")"
	}
	if f.isExclusive {
		text += " and run one at a time"
	}
	if len(names) > 0 && len(names) < len(f.suite.Tests) {
		flags = append(flags, fmt.Sprintf("-- -skip='^(%s)$' (which loses their kills)", strings.Join(names, "|")))
	}
	if !isNarrow {
		flags = append(flags, "--diff REF")
	}
	if !o.Quick {
		flags = append(flags, "--quick")
	}
	if f.otherJudges {
		flags = append(flags, "--own-tests")
	}
	return text + "; these flags cut it: " + strings.Join(append(flags, "--sample N", "--shard K/N", "--max-time DUR"), ", ")
}
