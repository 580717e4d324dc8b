package engine

import (
	"testing"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/probe"
)

func TestAProbeKeepsAllProcessorsBusyInASmallContainer(t *testing.T) {
	// This is the budget under a limit of 4,096 tasks and 4 GiB.
	p := &pass{budget: schedule.Budget{Processors: 2, Memory: 2 << 30, Processes: 340}}
	needs := p.runOfProbe(t.Context(), probe.Task{}).needs
	if 2*needs.Processes > p.budget.Processes || 2*needs.Memory > p.budget.Memory {
		t.Errorf("two runs that each need %+v do not fit into %+v", needs, p.budget)
	}
}
