package probe

import (
	"cmp"
	"slices"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
)

// Reach is what a suite does at one mutant's site.
type Reach struct {
	Marks wire.Marks
	// Infecting lists the units seen to infect the mutant, in no order. Shared says that so does
	// code which cannot be put down to any of them, such as an initialiser.
	Infecting []*Unit
	Shared    bool
	// Excused says that a test which is set aside reaches the mutant's function.
	Excused Excuse

	reaching []*Unit // a few
}

type function struct{ pkg, name string }

func functionOf(m *result.Mutant) function { return function{m.Package, m.Function} }

// Reach returns what the probe has seen of a mutant.
func (s *Suite) Reach(m *result.Mutant) Reach {
	if r := s.reach[m]; r != nil {
		return *r
	}
	return Reach{}
}

// Holds reports whether the binary has a schema for a mutant.
func (s *Suite) Holds(m *result.Mutant) bool {
	return s.Harness && s.Links[m.Package] != nil && !s.missing[m]
}

// Doubts reports whether the marks in a mutant's function differ from run to run, so that their absence proves nothing.
func (s *Suite) Doubts(m *result.Mutant) bool { return s.doubted[functionOf(m)] }

func (s *Suite) reachOf(m *result.Mutant) *Reach {
	if s.reach[m] == nil {
		s.reach[m] = &Reach{}
	}
	return s.reach[m]
}

// credit puts each mark of a trace down to the test that made it.
func (s *Suite) credit(stretches []stretch, cells []wire.Cell) {
	for _, st := range stretches {
		if st.test != nil {
			st.test.breadth += len(st.marks)
		}
	}
	for _, st := range stretches {
		for m, marks := range s.sites(st) {
			r := s.reachOf(m)
			switch {
			case st.test == nil || st.test.Parallel:
				r.Shared = r.Shared || marks&wire.Infected != 0
			case marks&wire.Infected == 0:
				r.noteReaching(st.test)
			default:
				r.noteInfecting(st)
			}
		}
	}
	s.firstMarks = make([]wire.Marks, len(cells))
	for i, m := range s.cells {
		if s.firstMarks[i] = cells[i].Marks(); m != nil && s.firstMarks[i] != 0 {
			r := s.reachOf(m)
			r.Marks = s.firstMarks[i]
			r.Shared = r.Shared || r.Marks&wire.Infected != 0 && len(r.Infecting) == 0
		}
	}
}

func (r *Reach) noteInfecting(st stretch) {
	if n := len(r.Infecting); n == 0 || r.Infecting[n-1].Test != st.test {
		r.Infecting = append(r.Infecting, st.test)
	}
	if st.subtest != nil && st.test.Cost.Wall >= dearTest {
		r.Infecting = append(r.Infecting, st.subtest)
	}
}

func (r *Reach) noteReaching(test *Unit) {
	if !slices.Contains(r.reaching, test) {
		r.reaching = narrowest(append(r.reaching, test))
	}
}

// Closest returns the few tests that are most about the mutant: those that infect or else reach it, and reach the least besides.
func (r Reach) Closest() []*Unit {
	if len(r.Infecting) == 0 {
		return r.reaching
	}
	return narrowest(slices.DeleteFunc(slices.Clone(r.Infecting), func(u *Unit) bool { return u.Test != u }))
}

func narrowest(tests []*Unit) []*Unit {
	slices.SortFunc(tests, func(a, b *Unit) int { return cmp.Or(a.breadth-b.breadth, a.Index-b.Index) })
	return tests[:min(len(tests), 3)]
}

// creditAlone adds the marks of a test's own process, where the whole suite's run bears them out.
func (s *Suite) creditAlone(test *Unit, cells []wire.Cell) {
	test.breadth = 0
	for i := range min(len(cells), len(s.cells)) {
		if cells[i].Marks() != 0 {
			test.breadth += 4
		}
	}
	for i, m := range s.cells[:min(len(cells), len(s.cells))] {
		r := s.reach[m]
		switch marks := cells[i].Marks(); {
		case r == nil || marks == 0:
		case marks&r.Marks&wire.Infected == 0:
			r.noteReaching(test)
		case (r.Shared || s.prober.EachAlone) && !slices.Contains(r.Infecting, test):
			r.Infecting = append(r.Infecting, test)
		}
	}
}

// unite adds the marks of another run of the whole suite.
func (s *Suite) unite(cells []wire.Cell) {
	for i, m := range s.cells[:min(len(cells), len(s.cells))] {
		if marks := cells[i].Marks(); m != nil && marks != s.firstMarks[i] {
			s.reachOf(m).Marks |= marks
			s.doubted[functionOf(m)] = true
		}
	}
}
