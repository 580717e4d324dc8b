package judge

import (
	"slices"
	"strings"
	"sync"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// A history learns which tests kill the mutants of which code, and plans by that.
type history struct {
	mu      sync.Mutex
	records map[place]record
}

// A place is a unit and some code: a line, a function or, with neither, any.
type place struct {
	unit          *probe.Unit
	pkg, function string
	line          int
}

type record struct{ tries, kills float64 }

func places(unit *probe.Unit, m *result.Mutant) [3]place {
	return [3]place{{unit: unit}, {unit, m.Package, m.Function, 0}, {unit, m.Package, m.Function, m.Line}}
}

// chance estimates whether a unit that infects m kills it. What is known of the wider code is the prior for the nearer.
func (h *history) chance(unit *probe.Unit, m *result.Mutant) float64 {
	const weightOfPrior = 1.5
	p := 0.4
	for _, at := range places(unit, m) {
		r := h.records[at]
		p = (r.kills + weightOfPrior*p) / (r.tries + weightOfPrior)
	}
	return p
}

// learn credits the test that failed, and debits those that passed before it. A pass of the
// whole suite says more of the mutant than of the tests, so it teaches nothing.
func (h *history) learn(s *probe.Suite, m *result.Mutant, plan []*probe.Unit, outcome *trial.Outcome) {
	if plan == nil {
		if outcome.Passed() {
			return
		}
		plan = slices.SortedStableFunc(slices.Values(s.Reach(m).Infecting), func(a, b *probe.Unit) int { return a.Index - b.Index })
	}
	killer := slices.IndexFunc(plan, func(u *probe.Unit) bool {
		return strings.Contains(outcome.Output, "--- FAIL: "+u.Name+" ") && u.Test != u
	})
	if killer < 0 {
		killer = slices.IndexFunc(plan, func(u *probe.Unit) bool { return u.Test.Name == outcome.Culprit() })
	}
	if killer < 0 && !outcome.Passed() {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.records == nil {
		h.records = map[place]record{}
	}
	for i, unit := range plan {
		kills := 0.0
		if killer >= 0 && (i == killer || unit == plan[killer].Test) {
			kills = 1
		} else if killer >= 0 && i > killer {
			break
		}
		for _, at := range places(unit, m) {
			h.records[at] = record{h.records[at].tries + 1, h.records[at].kills + kills}
		}
	}
}
