package result

import (
	"strings"

	"github.com/gomut/gomut/internal/sys/humanize"
)

// Changes says how a run differs from the last one. Its lists hold the IDs of mutants and of findings.
type Changes struct {
	NewlyKilled     []string `json:"newly_killed"`
	NewlyUndetected []string `json:"newly_undetected"` // includes undetected mutants that the last run did not have
	ClosedFindings  []string `json:"closed_findings"`
	OpenedFindings  []string `json:"opened_findings"`
}

// String returns the changes in one line, such as "3 mutants newly killed, 1 finding closed".
func (c *Changes) String() string {
	var parts []string
	add := func(ids []string, noun, what string) {
		if len(ids) > 0 {
			parts = append(parts, humanize.Count(len(ids), noun)+" "+what)
		}
	}
	add(c.NewlyKilled, "mutant", "newly killed")
	add(c.ClosedFindings, "finding", "closed")
	add(c.NewlyUndetected, "mutant", "newly undetected")
	add(c.OpenedFindings, "finding", "opened")
	if len(parts) == 0 {
		return "No mutant is newly killed or newly undetected"
	}
	return strings.Join(parts, ", ")
}
