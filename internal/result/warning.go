package result

// A Warning says that the score rests on too few real verdicts to be taken at face value.
type Warning string

// These are the warnings. The effective mutants are those killed or survived.
const (
	NoEffective       Warning = "no_effective_mutants"
	TimedOutExceeds   Warning = "timed_out_exceeds_effective"
	NotCoveredExceeds Warning = "not_covered_exceeds_effective"
	PoorDenominator   Warning = "high_score_poor_denominator_health"
	UndecidedExceeds  Warning = "undecided_exceeds_effective"
)

// highEfficacy is the percentage from which PoorDenominator calls the efficacy high.
const highEfficacy = 90

// Explain returns the warning as a sentence.
func (w Warning) Explain() string {
	switch w {
	case NoEffective:
		return "no mutant was killed or survived, so the figures say nothing about the tests"
	case TimedOutExceeds:
		return "more mutants timed out than were killed or survived; check the time limit"
	case NotCoveredExceeds:
		return "more mutants are not covered than were killed or survived"
	case PoorDenominator:
		return "the efficacy is high, but it rests on a minority of the mutants"
	case UndecidedExceeds:
		return "more mutants are undecided than were killed or survived"
	}
	return string(w)
}

func (s *Summary) warnings() []Warning {
	warnings := []Warning{}
	effective := s.Killed + s.Survived
	if effective == 0 {
		warnings = append(warnings, NoEffective)
	}
	if s.Timeout > effective {
		warnings = append(warnings, TimedOutExceeds)
	}
	if s.NotCovered > effective {
		warnings = append(warnings, NotCoveredExceeds)
	}
	if max(s.Timeout, s.NotCovered) > effective && s.Efficacy != nil && *s.Efficacy >= highEfficacy {
		warnings = append(warnings, PoorDenominator)
	}
	if s.Undecided > effective {
		warnings = append(warnings, UndecidedExceeds)
	}
	return warnings
}
