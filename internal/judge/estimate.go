package judge

import (
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
)

// Estimate guesses the workers' time that a case will take, from the usual shares of kills and survivors.
func Estimate(c Case) (total time.Duration) {
	const survivingShare, oneRebuild = 4, time.Second
	for _, s := range c.Suites {
		if rebuildReason(s, c) != "" {
			total += oneRebuild + s.Whole.Wall
		}
		if mayDetect(s, c.Mutant) {
			run := s.Startup.Wall + cheapest(s, c.Mutant)
			if total += run + s.Whole.Wall/survivingShare; s.Stateful {
				total += run
			}
		}
	}
	return total
}

func cheapest(s *probe.Suite, m *result.Mutant) time.Duration {
	least := s.Whole.Wall - s.Startup.Wall
	for _, unit := range s.Reach(m).Infecting {
		least = min(least, unit.Cost.Wall)
	}
	return least
}
