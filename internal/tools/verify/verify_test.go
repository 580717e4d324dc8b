package verify

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// saying returns a Judge whose every method gives its statuses in turn, and the last from then on.
func saying(statuses map[judge.Method][]result.Status) Judge {
	return func(_ context.Context, mutants []result.Mutant, method judge.Method) error {
		for i := range mutants {
			mutants[i].Verdict = result.Verdict{Status: statuses[method][0]}
			if len(statuses[method]) > 1 {
				statuses[method] = statuses[method][1:]
			}
		}
		return nil
	}
}

func oneMutant() []result.Mutant {
	return []result.Mutant{{File: "x.go", Line: 1, Column: 2, ID: "id", Description: "a change"}, {Verdict: result.Verdict{Status: result.Ignored}}}
}

func TestTellsAFlakyMutantFromAFault(t *testing.T) {
	type s = []result.Status
	const killed, survived = result.Killed, result.Survived
	for _, c := range []struct {
		schemata, rebuild s
		activated         result.Status
		want              string
		exit              int
	}{
		{s{result.Timeout}, s{killed}, "", "1 agree, 0 disagree, 0 flaky, 0 undecided", 0},
		{s{result.NotCovered}, s{survived}, "", "1 agree", 0},
		{s{killed}, s{survived}, "", "DISAGREE: killed by schemata, survived by rebuild, 6 times", 1},
		{s{survived}, s{result.NotViable}, "", "0 agree, 1 disagree", 1},
		{s{survived}, s{survived}, killed, "1 activated where the probe saw no infection: 1 changed", 1},
		{s{killed}, s{survived, survived, survived, survived, survived, killed}, "", "flaky: killed by schemata", 0},
		{s{killed, survived}, s{survived, killed}, "", "0 disagree, 1 flaky", 0},
		{s{killed}, s{result.Undecided}, "", "0 flaky, 1 undecided", 0},
		{s{result.Undecided}, s{killed}, "", "x.go:1:2: id (a change): undecided: undecided by schemata, killed by rebuild", 0},
		{s{killed}, s{result.NotViable}, "", "0 agree, 1 disagree", 1},
		{s{survived}, s{survived}, killed, "DISAGREE: the probe saw no infection, yet activating it gives killed in , 6 times over", 1},
		{s{killed}, s{survived, survived, survived, survived, survived, survived, killed}, "", "1 disagree, 0 flaky", 1},
		{s{killed}, s{killed, survived}, "", "1 agree", 0},
	} {
		report, err := Run(t.Context(), saying(map[judge.Method]s{judge.BySchema: c.schemata, judge.ByRebuild: c.rebuild, judge.Crosscheck: {c.activated}}), oneMutant())
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := report.Write(&out); fault.ExitCode(err) != c.exit || !strings.Contains(out.String(), c.want) {
			t.Errorf("%v against %v: got %v and\n%swant exit %d and %q", c.schemata, c.rebuild, err, &out, c.exit, c.want)
		}
	}
}

func TestRunsProvedMutants(t *testing.T) {
	type s = []result.Status
	for _, c := range []struct {
		schemata, rebuild s
		want              string
		exit              int
	}{
		{s{result.Survived}, s{result.Survived}, "1 proved equivalent and run all the same: 0 detected", 0},
		{s{result.Killed}, s{result.Killed}, "WRONG PROOF: n is always 0 here, yet a test detects it", 1},
		{s{result.Survived}, s{result.Timeout}, "1 proved equivalent and run all the same: 1 detected", 1},
		{s{result.Killed, result.Survived}, s{result.Survived}, "0 disagree, 1 flaky", 0},
	} {
		mutants := oneMutant()
		mutants[0].Verdict = result.Verdict{Status: result.Equivalent, Reason: result.SameBehaviour, Note: "n is always 0 here"}
		report, err := Run(t.Context(), saying(map[judge.Method]s{judge.BySchema: c.schemata, judge.ByRebuild: c.rebuild, judge.Crosscheck: {""}}), mutants)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := report.Write(&out); fault.ExitCode(err) != c.exit || !strings.Contains(out.String(), c.want) {
			t.Errorf("%v and %v: got %v and\n%swant exit %d and %q", c.schemata, c.rebuild, err, &out, c.exit, c.want)
		}
	}
}

func TestAnErrorOfAnyWayEndsTheCheck(t *testing.T) {
	for failing := 1; failing <= 4; failing++ { // the fourth is in a repeat
		calls := 0
		disagreeing := saying(map[judge.Method][]result.Status{judge.BySchema: {result.Killed}, judge.ByRebuild: {result.Survived}, judge.Crosscheck: {""}})
		_, err := Run(t.Context(), func(ctx context.Context, mutants []result.Mutant, method judge.Method) error {
			calls++
			if calls == failing {
				return context.Canceled
			}
			return disagreeing(ctx, mutants, method)
		}, oneMutant())
		if !errors.Is(err, context.Canceled) || calls != failing {
			t.Errorf("call %d failed: got %v after %d calls", failing, err, calls)
		}
	}
}

func TestAgreementsAreOnlyCounted(t *testing.T) {
	var out strings.Builder
	const want = "3 mutants judged both ways: 3 agree, 0 disagree, 0 flaky, 0 undecided\n2 activated where the probe saw no infection: 0 changed a result\n"
	if err := (&Report{[]Check{{Inert: true}, {}, {Inert: true}}}).Write(&out); err != nil || out.String() != want {
		t.Errorf("got %q, %v", &out, err)
	}
}
