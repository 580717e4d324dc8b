package progress

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/sys/terminal"

	"github.com/gomut/gomut/internal/engine"
)

// Listen is the [engine.Listener] that shows a run's progress.
func (r *Reporter) Listen(event engine.Event) {
	switch event := event.(type) {
	case engine.Began:
		r.Phase(event.Phase)
	case engine.Loaded:
		r.Locate(event.Roots, event.Dir)
	case engine.Planned:
		r.Start(event.Mutants)
	case engine.Estimated:
		r.Expect(event.Wall)
	case engine.Noticed:
		r.Notice(event.String())
	case engine.Tried:
		r.charge(event.Activity, event.Wall)
	case engine.Judged:
		if event.Mutant.Provisional == "" {
			// An event without Grounds, such as one from the search for equivalent mutants, may repeat a survivor that was
			// already shown. Marking it as reused keeps it from being shown again.
			event.Mutant.Reused = event.Mutant.Reused || event.Grounds == nil
			r.Judged(&event.Mutant)
			if event.Grounds != nil && event.Grounds.Outdated != "" {
				r.detail("  not reused: " + event.Grounds.Outdated)
			}
		}
	}
}

func (r *Reporter) detail(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.mode == Verbose {
		r.say(terminal.Line(text))
	}
}

// An expense is the time that one activity has taken.
type expense struct {
	count int
	wall  time.Duration
}

// charge adds the time of one trial to the total for its activity.
func (r *Reporter) charge(activity string, wall time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.expenses == nil {
		r.expenses = map[string]expense{}
	}
	r.expenses[activity] = expense{r.expenses[activity].count + 1, r.expenses[activity].wall + wall}
}

// sayExpenses tells, in verbose mode, where the time of the phase went.
func (r *Reporter) sayExpenses() {
	if r.mode == Verbose && len(r.expenses) > 0 {
		r.say("where the workers' time went:")
		longestFirst := func(a, b string) int { return cmp.Compare(r.expenses[b].wall, r.expenses[a].wall) }
		for _, activity := range slices.SortedFunc(maps.Keys(r.expenses), longestFirst) {
			r.say(fmt.Sprintf("%8.2f s  %s (%d)", r.expenses[activity].wall.Seconds(), activity, r.expenses[activity].count))
		}
	}
	r.expenses = nil
}
