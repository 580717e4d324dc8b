package judge

import (
	"fmt"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

func TestAfterAParallelTestTheClocksAddUp(t *testing.T) {
	taking := func(seconds time.Duration, parallel bool) *probe.Test {
		return &probe.Test{Cost: probe.Cost{Wall: seconds * time.Second}, Parallel: parallel}
	}
	p := &probe.Profile{Whole: probe.Cost{Wall: 9 * time.Second}, Startup: probe.Cost{Wall: time.Second}}
	tests, double := []*probe.Test{taking(1, false), taking(2, true), taking(3, false)}, func(d time.Duration) time.Duration { return 2 * d }
	if got := fmt.Sprint(testClocks(p, tests, probe.Plan{"A", "B", "C"}, double), testClocks(p, tests, nil, double)); got != "[2s 6s 12s] [2s 16s 16s]" {
		t.Errorf("got %s", got)
	}
}

func TestAnUnmutatedPlanHasAClockOfItsOwn(t *testing.T) {
	p := &probe.Profile{Setup: probe.Setup{Schemata: true}, Tests: []probe.Test{{Name: "A"}}}
	r, s := &rules{Options: Options{Unmutated: trial.Limits{Clock: time.Hour}}}, &Suite{Profile: p, Trust: NewTrust(p, 1)}
	if plan, whole := r.unmutated(s, probe.Plan{"A"}).Request.Limits.Clock, r.unmutated(s, nil).Request.Limits.Clock; plan != p.PlanClock() || whole != time.Hour {
		t.Errorf("a plan gets %s, and the suite %s", plan, whole)
	}
}

func TestTheTestThatFailsMostOftenIsTheOneToConfirm(t *testing.T) {
	var failures []Record
	for _, test := range []string{"Once", "Twice", "Twice", "Last"} {
		failures = append(failures, Record{Outcome: &trial.Outcome{Failure: result.TestFailed, Failed: []string{test}}})
	}
	if f := (&rules{Case: &Case{}}).mostFrequentFailure(attempt{}, failures, 0); f.test != "Twice" || len(f.records) != 2 {
		t.Errorf("got %s, with %d failures", f.test, len(f.records))
	}
}
