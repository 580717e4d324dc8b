package result

// Counts holds the number of mutants with each status.
type Counts struct {
	Total      int `json:"total"`
	Killed     int `json:"killed"`
	Timeout    int `json:"timeout"`
	Survived   int `json:"survived"`
	NotCovered int `json:"not_covered"`
	Equivalent int `json:"equivalent"`
	NotViable  int `json:"not_viable"`
	Ignored    int `json:"ignored"`
	Undecided  int `json:"undecided"`
}

// Add counts one mutant.
func (c *Counts) Add(s Status) {
	c.Total++
	switch s {
	case Killed:
		c.Killed++
	case Timeout:
		c.Timeout++
	case Survived:
		c.Survived++
	case NotCovered:
		c.NotCovered++
	case Equivalent:
		c.Equivalent++
	case NotViable:
		c.NotViable++
	case Ignored:
		c.Ignored++
	default:
		c.Undecided++
	}
}

// Detected is the number of mutants that the tests noticed.
func (c Counts) Detected() int { return c.Killed + c.Timeout }

// Scored is the number of mutants that count in the score, and so its denominator.
func (c Counts) Scored() int { return c.Detected() + c.Survived + c.NotCovered }

// A Summary is the figures of a run. A percentage is nil where its denominator is zero.
type Summary struct {
	Counts
	Reused  int `json:"reused"`  // verdicts that were taken from an earlier run
	Rebuilt int `json:"rebuilt"` // mutants that were compiled from their patch
	// Provisional counts the undecided mutants that have survived so far; see [Verdict.SurvivedSoFar]. They are no part of the
	// score.
	Provisional int       `json:"provisional"`
	Score       *float64  `json:"score"`    // detected / (detected + survived + not covered)
	Efficacy    *float64  `json:"efficacy"` // killed / (killed + survived)
	Coverage    *float64  `json:"coverage"` // (detected + survived) / (detected + survived + not covered)
	Warnings    []Warning `json:"warnings"`
	Sample      *Sample   `json:"sample,omitempty"`
}

// A Sample relates a sampled run to the mutants it was drawn from.
type Sample struct {
	Seed      uint64 `json:"seed"`
	Generated int    `json:"generated"` // mutants there were to draw from
	Sampled   int    `json:"sampled"`
	Covered   int    `json:"covered"` // sampled mutants that a test reaches
	// Low and High bound the score of all the generated mutants, with 95% confidence.
	Low  *float64 `json:"score_low"`
	High *float64 `json:"score_high"`
}

// Summarize computes the figures of mutants.
func Summarize(mutants []Mutant) Summary {
	var counts Counts
	var reused, rebuilt, provisional int
	for i := range mutants {
		counts.Add(mutants[i].Status)
		if mutants[i].Reused {
			reused++
		}
		if mutants[i].Rebuilt {
			rebuilt++
		}
		if mutants[i].SurvivedSoFar() {
			provisional++
		}
	}
	s := counts.Summary()
	s.Reused, s.Rebuilt, s.Provisional = reused, rebuilt, provisional
	return s
}

// Summary derives the percentages and warnings from the counts.
func (c Counts) Summary() Summary {
	s := Summary{
		Counts:   c,
		Score:    percent(c.Detected(), c.Scored()),
		Efficacy: percent(c.Killed, c.Killed+c.Survived),
		Coverage: percent(c.Detected()+c.Survived, c.Scored()),
	}
	s.Warnings = s.warnings()
	return s
}

func percent(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(100 * float64(part) / float64(whole))
}
