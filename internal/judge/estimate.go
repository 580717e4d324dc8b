package judge

import (
	"time"

	"github.com/gomut/gomut/internal/probe"
)

// Estimate guesses the processor time that a case will take in one of its suites, from the usual shares of kills and survivors.
func Estimate(c *Case, s *Suite) (total time.Duration) {
	const survivingShare, oneRebuild = 4, time.Second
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
	if p.Access != probe.Private { // Such a kill is checked and repeated, and few such trials can wait side by side.
		return total + 3*kill + p.Whole.Wall/survivingShare
	}
	return total + effort(p, kill+p.Whole.Wall/survivingShare)
}
