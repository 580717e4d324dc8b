package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// report has a mutant for each letter, whose ID is its index.
func report(letters string) *result.Report {
	statuses := map[rune]result.Status{
		'k': result.Killed, 't': result.Timeout, 's': result.Survived, 'n': result.NotCovered,
		'i': result.Ignored,
		'u': result.Undecided, 'f': result.Undecided, 'e': result.Undecided, 'x': result.Undecided,
	}
	reasons := map[rune]result.Reason{'u': result.Interrupted, 'f': result.Flaky, 'e': result.Error, 'x': result.SharedState}
	r := &result.Report{}
	for i, letter := range letters {
		r.Mutants = append(r.Mutants, result.Mutant{
			ID: fmt.Sprint("id-", i), File: "a.go", Function: "F", Operator: "boundary", Line: i + 1, Column: 2, Description: "< becomes <=",
			Verdict: result.Verdict{Status: statuses[letter], Reason: reasons[letter]},
		})
	}
	return r
}

func expect(t *testing.T, gates Gates, r *result.Report, exit int, want string) {
	t.Helper()
	passes, err := gates.Check(r, func(m *result.Mutant) string { return result.Roots{}.Position(m, "") })
	said := strings.Join(passes, "\n")
	if err != nil {
		said += "\n" + fault.Message(err)
	}
	if fault.ExitCode(err) != exit || !strings.Contains(said, want) {
		t.Errorf("got exit %d and %q, want %d and %q", fault.ExitCode(err), said, exit, want)
	}
}

func TestFailUnder(t *testing.T) {
	for _, tt := range []struct {
		mutants string
		lowest  Percent
		exit    int
		want    string
	}{
		{"ss", 99, 1, "--fail-under 99 failed: the score is 0% (0 of 2 detected) [score-too-low]"},
		{"nn", 99, 1, "the score is 0%"},
		{"ss", 0, 0, "passed"},
		{"kkktsi", 80, 0, "--fail-under 80 passed: the score is 80% (4 of 5 detected)"},
		{"kks", 66.67, 1, "the score is 66.66%"},
		{"kku", 100, 1, "the score is 100% (2 of 2 detected), and 66.66% if the 1 undecided are not detected; the report says why they have no verdict [not-judged]"},
		{"kku", 66, 0, "passed: the score is 100% (2 of 2 detected), and 66.66% if"},
		{"kkkkksssffff", 50, 1, "41.66% if the 4 undecided"},
		{"ksssf", 50, 1, "[score-too-low]"},
		{"", 99, 0, "passed: the selection holds no mutants"},
		{"ii", 99, 0, "no mutants that count towards the score"},
		{"ktttt", 50, 1, "cannot be trusted (of 5 mutants, 4 timed out and 0 are undecided)"},
		{"kuuuu", 50, 1, "4 are undecided"},
		{"u", 0, 1, "cannot be trusted"},
	} {
		expect(t, Gates{FailUnder: &tt.lowest}, report(tt.mutants), tt.exit, tt.want)
	}
}

func TestBaseline(t *testing.T) {
	for _, tt := range []struct {
		before, now string
		exit        int
		want        string
	}{
		{"ksn", "kns", 0, "--baseline passed: no new undetected mutants (2 known)"},
		{"ss", "k", 0, "(0 known)"},
		{"ss", "", 0, "holds no mutants"},
		{"ks", "ss", 1, "1 undetected mutant is not accepted by the baseline [new-undetected]:\n  a.go:1:2: < becomes <=: survived (was killed) id-0\nAdd tests"},
		{"s", "sn", 1, "not-covered (new) id-1"},
		{"ui", "ss", 1, "2 undetected mutants are"},
		{"", strings.Repeat("s", 23), 1, "id-19\n  and 3 more"},
		{"kkk", "kuu", 1, "2 undecided mutants are not accepted by the baseline [not-judged]"},
		{"kkk", "kke", 1, "undecided/error (was killed) id-2"},
		{"kku", "kku", 1, "[not-judged]"},
		{"kk", "kkf", 1, "undecided/flaky (new) id-2"},
		{"kk", "su", 1, "1 undecided mutant is not accepted"},
		{"e", "s", 1, "[new-undetected]"},
		{"sne", "uee", 0, "leaving out 3 undecided"},
		{"kksffx", "fxfsns", 0, "passed"},
	} {
		expect(t, Gates{Baseline: BaselineOf(report(tt.before))}, report(tt.now), tt.exit, tt.want)
	}
}

func TestBaselineHoldsWhenCodeMoves(t *testing.T) {
	moved := report("ks")
	moved.Mutants[1].File, moved.Mutants[1].Line = "b.go", 90
	expect(t, Gates{Baseline: BaselineOf(report("ks"))}, moved, 0, "(1 known)")
}

func TestPartialBaselineIsPointedOut(t *testing.T) {
	baseline := report("k")
	baseline.Shard = &result.Shard{Index: 1, Count: 2}
	expect(t, Gates{Baseline: BaselineOf(baseline)}, report("ks"), 1, "from a shard or a sample")
}

func TestEachGateSpeaks(t *testing.T) {
	expect(t, Gates{}, report("s"), 0, "")
	expect(t, Gates{new(Percent(60)), BaselineOf(report("ks"))}, report("ks"), 1, "(1 known)\n--fail-under 60 failed")
	expect(t, Gates{new(Percent(60)), BaselineOf(report("kk"))}, report("ks"), 1, "detected) [score-too-low]\n--baseline failed: 1 undetected mutant is not accepted by the baseline [new-undetected]")
}

func TestPercent(t *testing.T) {
	for text, want := range map[string]Percent{"0": 0, "80.5": 80.5, "100%": 100} {
		got := Percent(-1)
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-1", "100.1", "NaN", "80,5"} {
		if err := new(Percent).UnmarshalText([]byte(text)); fault.ExitCode(err) != 2 {
			t.Errorf("%q: got %v, want a usage error", text, err)
		}
	}
}

func TestAReportGetsTheFirstLineOfEachDecision(t *testing.T) {
	got := Gates{new(Percent(50)), BaselineOf(report("kk"))}.Decide(report("ks"), func(m *result.Mutant) string { return m.File })
	want := []result.Gate{
		{Name: "--fail-under 50", Passed: true, Reason: "the score is 50% (1 of 2 detected)"},
		{Name: "--baseline", Reason: "1 undetected mutant is not accepted by the baseline"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
