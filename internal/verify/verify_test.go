package verify

import (
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/fault"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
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
	} {
		check, err := Mutant(Ways{saying(c.schemata...), saying(c.rebuild...), func() (judge.Ruling, bool, error) {
			return judge.Ruling{Verdict: result.Verdict{Status: c.activated}}, true, nil
		}})
		if err != nil {
			t.Fatal(err)
		}
		check.Mutant = &result.Mutant{}
		var out strings.Builder
		if err := (&Report{[]Check{check}}).Write(&out); fault.ExitCode(err) != c.exit || !strings.Contains(out.String(), c.want) {
			t.Errorf("%v against %v: got %v and\n%swant exit %d and %q", c.schemata, c.rebuild, err, &out, c.exit, c.want)
		}
	}
}
