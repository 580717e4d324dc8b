package probe

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// SteadyRuns is how often a test must have passed unmutated for a single failure to count as a kill.
// Package judge derives the figure.
const SteadyRuns = 37

// repeat runs the whole suite again, and beside that the tests whose marks the first run could not tell apart.
// Repeats find flaky tests, marks that depend on chance, and clashes between workers.
func (d *draft) repeat(ctx context.Context, first *trace, passes []*trial.Outcome) ([]*trial.Outcome, error) {
	repeats := max(d.repeatsWanted()-(len(passes)-1), 0)
	tasks := slices.Repeat([]Task{{Request: d.request(nil), Access: d.Access}}, repeats)
	if len(passes) == 1 && repeats > 0 {
		tasks[0].Request = d.withSnapshots()
	}
	alone := d.testsToRunAlone()
	for _, test := range alone {
		tasks = append(tasks, Task{Request: d.request(Plan{d.Tests[test].Name}), Access: d.Access})
	}
	outcomes, err := d.runAll(ctx, tasks)
	if err != nil {
		return nil, err
	}
	passes = d.admit(passes, outcomes[:repeats]...)
	var varying []string
	for _, run := range passes[1:] {
		varying = append(varying, d.addMarks(first, run, func(cell int, marks wire.Marks) bool { return marks != first.marks[cell] })...)
	}
	d.updateFunctions(varying, func(site *Site) { site.Varies = true })
	if len(passes) > 1 {
		d.learnFromSnapshots(first, passes[1])
	}
	d.rescale(passes)
	for i, outcome := range outcomes[repeats:] {
		d.Tests[alone[i]].FailsAlone = !outcome.Passed()
		if outcome.Passed() {
			d.attributeAlone(first, alone[i], outcome)
		}
	}
	return passes, nil
}

// withSnapshots returns the trial for the second run, which also sees what each test leaves behind.
// Snapshots take time, so the first run, which measures the tests, goes without.
func (d *draft) withSnapshots() trial.Request {
	r := d.traced(nil)
	r.Leftovers = true
	return r
}

// learnFromSnapshots takes in the second run. If that did not pass, a later one stands in its place, and nothing is learnt.
func (d *draft) learnFromSnapshots(first *trace, run *trial.Outcome) {
	for i := range d.Tests {
		d.Tests[i].State = StateOf(run.Leftovers.Of(d.Tests[i].Name))
	}
	near := map[function][]int32{}
	for _, t := range []*trace{first, readTrace(run)} {
		for _, s := range t.stretches {
			test := int32(noTest)
			if s.test != noTest && !t.tests[s.test].Parallel {
				test = int32(d.Index(t.tests[s.test].Name))
			}
			for id := range t.sites(s) {
				if m := d.mutants[id]; m != nil && d.Sites[id].Varies && !slices.Contains(near[functionOf(m)], test) {
					near[functionOf(m)] = append(near[functionOf(m)], test)
				}
			}
		}
	}
	for id, m := range d.mutants {
		if site := d.Sites[id]; site.Varies {
			tests := near[functionOf(m)]
			site.Unattributed = site.Unattributed || slices.Contains(tests, noTest)
			if !site.Unattributed {
				site.Near = tests
			}
			d.Sites[id] = site
		}
	}
}

func (d *draft) runAll(ctx context.Context, tasks []Task) ([]*trial.Outcome, error) {
	outcomes := make([]*trial.Outcome, len(tasks))
	group, ctx := errgroup.WithContext(ctx)
	for i, task := range tasks {
		group.Go(func() (err error) {
			outcomes[i], err = d.runTask(ctx, task)
			return err
		})
	}
	return outcomes, group.Wait()
}

// repeatsWanted lets the repeats take a quarter of the time that the mutants could, or at most two seconds.
// With many mutants it allows more: a quarter of what it costs just to start them all.
func (d *draft) repeatsWanted() int {
	const least, most = 150 * time.Millisecond, 2 * time.Second
	if len(d.Sites) == 0 {
		return 0
	}
	mutants := time.Duration(min(d.job.Pending, len(d.Sites)))
	budget := min(max(d.Whole.Wall*mutants/4, least), max(most, d.Startup.Wall*mutants/4))
	n := int(min(max(budget/d.Whole.Wall, 1), SteadyRuns-1))
	if d.Access == Shared && d.Sandbox.Size() > 1 && d.Whole.Wall < slowSuite {
		return max(n, 2) // Two must run side by side to show a clash. A slow suite's first run has had company already.
	}
	return n
}

// rescale corrects the times of the traced run, which was cold and had to report, by those of the repeats.
func (d *draft) rescale(passes []*trial.Outcome) {
	repeats := passes[min(len(passes), 2):] // The second run took snapshots.
	if len(repeats) < 2 || len(d.Excluded) > 0 {
		return
	}
	var spent time.Duration
	for _, run := range repeats {
		spent += run.Wall
	}
	ratio := min(float64(spent)/float64(len(repeats))/float64(passes[0].Wall), 1)
	times := []*time.Duration{&d.Whole.Wall, &d.Startup.Wall, &d.Peak.CPU}
	for i := range d.Tests {
		test := &d.Tests[i]
		times = append(times, &test.Cost.Wall, &test.End)
	}
	for _, t := range times {
		*t = time.Duration(float64(*t) * ratio)
	}
}

// testsToRunAlone returns the parallel tests, or all of them if asked, unless starting a process for each would not pay.
func (d *draft) testsToRunAlone() (tests []int32) {
	const slowStart = 100 * time.Millisecond
	for i, test := range d.Tests {
		if test.Parallel || d.EachAlone {
			tests = append(tests, int32(i))
		}
	}
	if d.Startup.Wall > slowStart || len(tests) > 4*min(d.job.Pending, len(d.Sites)) && !d.EachAlone {
		return nil
	}
	return tests
}

// attributeAlone adds the marks of a test's own process, where the whole suite's run bears them out.
func (d *draft) attributeAlone(first *trace, index int32, run *trial.Outcome) {
	test, marks := &d.Tests[index], run.Recording.Marks[:min(len(run.Recording.Marks), len(first.ids))]
	if test.Parallel {
		test.Cost = Cost{max(run.Wall-d.Startup.Wall, 0), run.Recording.Steps}
	}
	test.Breadth = len(slices.DeleteFunc(slices.Clone(marks), func(m wire.Marks) bool { return m == 0 }))
	for cell, alone := range marks {
		site, reached := d.Sites[first.ids[cell]]
		switch {
		case !reached || alone == 0:
			continue
		case alone&site.Marks&wire.Infected == 0:
			d.addReaching(&site, index)
		case (site.Unattributed || d.EachAlone) && !slices.Contains(site.Infecting, index):
			site.Infecting = append(site.Infecting, index)
		}
		d.Sites[first.ids[cell]] = site
	}
}
