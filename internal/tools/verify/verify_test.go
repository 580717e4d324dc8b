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

// saying gives the statuses in turn, and the last from then on.
func saying(statuses ...result.Status) func() (judge.Ruling, error) {
	return func() (ruling judge.Ruling, _ error) {
		if ruling.Status = statuses[0]; len(statuses) > 1 {
			statuses = statuses[1:]
		}
		return ruling, nil
	}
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
		check, err := Mutant(Ways{saying(c.schemata...), saying(c.rebuild...), func() (judge.Ruling, bool, error) {
			return judge.Ruling{Verdict: result.Verdict{Status: c.activated}}, true, nil
		}})
		if err != nil {
			t.Fatal(err)
		}
		check.Mutant = &result.Mutant{File: "x.go", Line: 1, Column: 2, ID: "id", Description: "a change"}
		var out strings.Builder
		if err := (&Report{[]Check{check}}).Write(&out); fault.ExitCode(err) != c.exit || !strings.Contains(out.String(), c.want) {
			t.Errorf("%v against %v: got %v and\n%swant exit %d and %q", c.schemata, c.rebuild, err, &out, c.exit, c.want)
		}
	}
}

func TestAnErrorOfAnyWayEndsTheCheck(t *testing.T) {
	for failing := 1; failing <= 4; failing++ { // the fourth is in a repeat
		calls := 0
		way := func(status result.Status) func() (judge.Ruling, error) {
			return func() (ruling judge.Ruling, err error) {
				if calls++; calls == failing {
					err = context.Canceled
				}
				ruling.Status = status
				return ruling, err
			}
		}
		_, err := Mutant(Ways{way(result.Killed), way(result.Survived), func() (judge.Ruling, bool, error) {
			ruling, err := way("")()
			return ruling, false, err
		}})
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
