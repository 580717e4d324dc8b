package gate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

const noMutants = "the selection holds no mutants"

// A Percent is a number from 0 to 100.
type Percent float64

// UnmarshalText reads "80.5" or "80.5%".
func (p *Percent) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(strings.TrimSuffix(string(text), "%"), 64)
	if err == nil && value >= 0 && value <= 100 {
		*p = Percent(value)
		return nil
	}
	return fault.Usage(result.CodeBadFlag, "%q is no percentage; give a number from 0 to 100, such as 80 or 72.5", text)
}

func (p Percent) String() string { return strconv.FormatFloat(float64(p), 'f', -1, 64) }

func checkScore(s result.Summary, lowest Percent) outcome {
	for _, w := range []result.Warning{result.UndecidedExceeds, result.TimedOutExceeds} {
		if slices.Contains(s.Warnings, w) {
			return outcome{false, fmt.Sprintf("the score cannot be trusted (of %d mutants, %d timed out and %d are undecided): %s",
				s.Total, s.Timeout, s.Undecided, w.Explain())}
		}
	}
	switch {
	case s.Total == 0:
		return outcome{true, noMutants}
	case s.Score == nil:
		return outcome{true, noMutants + " that count towards the score"}
	}
	// Rounded down, so that a score just under the gate does not print as the gate.
	shown := Percent(10000*int64(s.Detected())/int64(s.Scored())) / 100
	reason := fmt.Sprintf("the score is %s%% (%d of %d detected)%s", shown, s.Detected(), s.Scored(), undecidedNote(s))
	return outcome{*s.Score >= float64(lowest), reason}
}

func undecidedNote(s result.Summary) string {
	if s.Undecided == 0 {
		return ""
	}
	return fmt.Sprintf(", leaving out %d undecided", s.Undecided)
}
