package engine

import (
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/probe"
)

func TestAdviceNamesWhatIsToBlameAndWhatWouldHelp(t *testing.T) {
	const always = "--sample N, --shard K/N, --max-time DUR"
	suite := func(startup time.Duration, costs ...time.Duration) *probe.Profile {
		p := &probe.Profile{Startup: probe.Cost{Wall: startup}, Whole: probe.Cost{Wall: startup}}
		p.Suite = &project.Suite{Package: &project.Package{Path: "p"}}
		for i, cost := range costs {
			p.Tests = append(p.Tests, probe.Test{Name: "Test" + string(rune('A'+i)), Cost: probe.Cost{Wall: cost}})
			p.Whole.Wall += cost
		}
		return p
	}
	for _, c := range []struct {
		forecast forecast
		options  Options
		isNarrow bool
		want     string
	}{
		{forecast{suite: suite(0, time.Second, 0, 3*time.Second)}, Options{}, false,
			"4.0 s (TestC 3.0 s, TestA 1.0 s); these flags cut it: -- -skip='^(TestC|TestA)$' (which loses their kills), --diff REF, --quick, " + always},
		{forecast{suite: suite(2*time.Second, 0), isExclusive: true, otherJudges: true}, Options{Quick: true}, true,
			"2.0 s (its TestMain and initialisers 2.0 s) and run one at a time; these flags cut it: --own-tests, " + always},
	} {
		c.forecast.wall, c.forecast.slowest = time.Hour, slowestTests(c.forecast.suite)
		if _, got, _ := strings.Cut(c.forecast.advice(c.options, c.isNarrow), "the tests of p, which take "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
