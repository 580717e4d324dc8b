package probe

import (
	"context"
	"slices"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// learnMarks fills in the profile's tests and sites, from the first of the passing runs and from repeats that it makes. It
// returns passes with the repeats that passed appended.
func (d *draft) learnMarks(ctx context.Context, passes []*trial.Outcome) ([]*trial.Outcome, error) {
	first := readTrace(passes[0])
	d.Tests, d.Startup, d.Whole.Steps = first.tests, first.startup, passes[0].Recording.Steps
	d.noteMissing(first)
	d.attribute(first)
	d.noteEntered(first, passes[0].Entered)
	if len(first.skipped) > 0 {
		d.notify(result.Noticef(result.CodeTestsSkipped, "%d of %d tests of %s skipped themselves, and judge no mutant: %s",
			len(first.skipped), len(d.Tests), d.Suite.Path, abridge(first.skipped)))
	}
	if d.RunsNoTest() {
		d.notify(result.Noticef(result.CodeNoTestRan, "no test of %s ran; check its TestMain, and any -run or -skip", d.Suite.Path))
	}
	// If the suite turns out to be Private, the repeats can run side by side.
	d.reviewAccess(passes)
	passes, err := d.repeat(ctx, first, passes)
	if err != nil {
		return nil, err
	}
	return passes, d.probeExcluded(ctx, first)
}

// noteMissing records the mutants that the binary should hold, but did not list in the trace.
func (d *draft) noteMissing(t *trace) {
	d.Missing = make(map[string]bool, len(d.mutants))
	for id := range d.mutants {
		d.Missing[id] = true
	}
	for _, id := range t.ids {
		delete(d.Missing, id)
	}
}

// attribute assigns each mark of a trace to the test that made it. It goes through the marks three times: to fill in each test's
// Marks, to fill in each site's tests, and to add the marks of the run as a whole, some of which may lie in no stretch.
func (d *draft) attribute(t *trace) {
	for _, s := range t.stretches {
		if s.test == noTest {
			continue
		}
		test := &d.Tests[s.test]
		for id, marks := range t.sites(s) {
			test.Marks = append(test.Marks, markOf(id, marks))
		}
	}
	for i := range d.Tests {
		test := &d.Tests[i]
		test.Marks = strongest(test.Marks)
		test.Breadth = len(test.Marks)
	}
	for _, s := range t.stretches {
		for id, marks := range t.sites(s) {
			site := d.Sites[id]
			switch {
			case s.test == noTest || d.Tests[s.test].Parallel:
				site.Unattributed = site.Unattributed || marks&wire.Infected != 0
			case marks&wire.Infected == 0:
				d.addReaching(&site, s.test)
			case len(site.Infecting) == 0 || site.Infecting[len(site.Infecting)-1] != s.test:
				site.Infecting = append(site.Infecting, s.test)
			}
			d.Sites[id] = site
		}
	}
	for cell, marks := range t.marks {
		if marks != 0 {
			site := d.Sites[t.ids[cell]]
			site.Marks |= marks
			site.Unattributed = site.Unattributed || marks&wire.Infected != 0 && len(site.Infecting) == 0
			d.Sites[t.ids[cell]] = site
		}
	}
}

// addReaching adds a test to the site's Reaching list, which keeps only the narrowest few.
func (d *draft) addReaching(site *Site, test int32) {
	if !slices.Contains(site.Reaching, test) {
		site.Reaching = d.narrowest(append(site.Reaching, test))
	}
}

// A function identifies a function of the user's code. When a mark cannot be trusted, the probe distrusts all the sites of its
// function: a mark that comes and goes shows that other paths through that function may be taken too, in some other run.
type function struct{ pkg, name string }

func functionOf(m *result.Mutant) function { return function{m.Package, m.Function} }

// updateFunctions applies change to the site of every mutant that lies in the same function as one of the mutants with the given
// IDs.
func (d *draft) updateFunctions(ids []string, change func(*Site)) {
	functions := map[function]bool{}
	for _, id := range ids {
		if m := d.mutants[id]; m != nil {
			functions[functionOf(m)] = true
		}
	}
	for id, m := range d.mutants {
		if functions[functionOf(m)] {
			site := d.Sites[id]
			change(&site)
			d.Sites[id] = site
		}
	}
}

// addMarks adds the marks of another run of the same binary to the sites for which want is true, and returns those sites' IDs.
// The first trace says which mutant each cell belongs to.
func (d *draft) addMarks(first *trace, run *trial.Outcome, want func(cell int, marks wire.Marks) bool) (ids []string) {
	for cell, marks := range run.Recording.Marks[:min(len(run.Recording.Marks), len(first.ids))] {
		id := first.ids[cell]
		if want(cell, marks) {
			site := d.Sites[id]
			site.Marks |= marks
			d.Sites[id], ids = site, append(ids, id)
		}
	}
	return ids
}
