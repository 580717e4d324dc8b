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

// checkScore passes only if the score would still be high enough with every undecided mutant undetected.
// The score leaves those mutants out, and they are no fair sample: a killed mutant is decided by one test,
// while a survivor needs them all, so it is mostly survivors that an interruption or a flaky test leaves undecided.
func checkScore(s result.Summary, lowest Percent) outcome {
	for _, w := range []result.Warning{result.UndecidedExceeds, result.TimedOutExceeds} {
		if slices.Contains(s.Warnings, w) {
			return outcome{result.CodeNotJudged, fmt.Sprintf("the score cannot be trusted (of %d mutants, %d timed out and %d are undecided): %s",
				s.Total, s.Timeout, s.Undecided, w.Explain())}
		}
	}
	switch {
	case s.Total == 0:
		return outcome{reason: noMutants}
	case s.Score == nil:
		return outcome{reason: noMutants + " that count towards the score"}
	}

	all := s.Scored() + s.Undecided
	reaches := func(detected int) bool { return 100*float64(detected)/float64(all) >= float64(lowest) }
	reason := fmt.Sprintf("the score is %s%% (%d of %d detected)", share(s.Detected(), s.Scored()), s.Detected(), s.Scored())
	if s.Undecided > 0 {
		reason += fmt.Sprintf(", and %s%% if the %d undecided are not detected", share(s.Detected(), all), s.Undecided)
	}
	switch {
	case reaches(s.Detected()):
		return outcome{reason: reason}
	case reaches(s.Detected() + s.Undecided):
		return outcome{result.CodeNotJudged, reason + "; the report says why they have no verdict"}
	}
	return outcome{result.CodeScoreTooLow, reason}
}

// share returns part/whole as a percentage with two decimals. It rounds down, so that a score just under the gate's threshold
// does not print as the threshold itself.
func share(part, whole int) Percent { return Percent(10000*int64(part)/int64(whole)) / 100 }
