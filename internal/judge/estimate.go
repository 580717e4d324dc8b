package judge

import (
	"time"

	"github.com/gomut/gomut/internal/probe"
)

// Estimate guesses the processor time that a case will take in one of its suites, from the usual shares of kills and survivors.
func Estimate(c *Case, s *Suite) (total time.Duration) {
	// About one mutant in four is taken to survive, and so to run the whole suite. The others are killed by the cheapest
	// infecting test.
	const mutantsPerSurvivor, oneRebuild = 4, time.Second
	p := s.Profile
	if c.Method == ByRebuild || rebuildReason(s, c) != "" {
		total += oneRebuild + effort(p, p.Whole.Wall)
	}
	if !mayDetect(s, c.Mutant) {
		return total
	}
	cheapest := p.Whole.Wall - p.Startup.Wall
	for _, test := range p.Sites[c.Mutant.ID].Infecting {
		cheapest = min(cheapest, p.Tests[test].Cost.Wall)
	}
	kill := p.Startup.Wall + cheapest
	// In a suite that shares state, a kill takes three runs: the failure, an unmutated run and a repeat. Their waiting counts in
	// full, since few such trials can run side by side.
	if p.Access != probe.Private {
		return total + 3*kill + p.Whole.Wall/mutantsPerSurvivor
	}
	return total + effort(p, kill+p.Whole.Wall/mutantsPerSurvivor)
}
