package probe

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// SteadyRuns is how often a test must have passed unmutated for a single failure to count as a kill. The figure is derived in
// judge/chance.go.
const SteadyRuns = 37

// repeat runs the whole suite again several times, and returns passes with the repeats that passed appended. Repeats find flaky
// tests, marks that depend on chance, and clashes between workers. Beside them, it gives a process of its own to each test whose
// marks the first run could not tell from those of other tests.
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
	passes = d.keepPasses(passes, outcomes[:repeats]...)
	var varying []string
	for _, run := range passes[1:] {
		varying = append(varying, d.addMarks(first, run, func(cell int, marks wire.Marks) bool { return marks != first.marks[cell] })...)
	}
	d.updateFunctions(varying, func(site *Site) { site.Varies = true })
	if len(passes) > 1 {
		d.learnFromSnapshots(passes[1])
	}
	if len(varying) > 0 {
		d.findNearTests(first, passes[1])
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

// withSnapshots returns the trial for the second run, whose snapshots show what each test leaves behind. Snapshots take time, so
// the first run, which measures the tests' costs, takes none.
func (d *draft) withSnapshots() trial.Request {
	r := d.traced(nil)
	r.Leftovers = true
	return r
}

// learnFromSnapshots sets each test's State from the second passing run. If the run with the snapshots failed, run is a later one
// that may have none, and the states then stay unknown.
func (d *draft) learnFromSnapshots(run *trial.Outcome) {
	for i := range d.Tests {
		d.Tests[i].State = StateOf(run.Leftovers.Of(d.Tests[i].Name))
	}
}

// findNearTests finds the Near tests of each site that varies, from the first two passing runs.
func (d *draft) findNearTests(first *trace, run *trial.Outcome) {
	// For each function whose marks vary, near lists the tests that left marks there in either run. A parallel test counts as
	// noTest, since its marks may be another test's.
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

// runAll carries out tasks side by side, and returns their outcomes in the same order.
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

// repeatsWanted returns how often to repeat the whole suite: at least once if it reaches any site, and never more than a test
// needs to be steady. The repeats may take a quarter of the time of running the suite once for each mutant, but at least 150 ms
// and at most two seconds. With many mutants that upper bound rises, to a quarter of the time of just starting the binary once
// for each.
func (d *draft) repeatsWanted() int {
	const least, most = 150 * time.Millisecond, 2 * time.Second
	if len(d.Sites) == 0 {
		return 0
	}
	mutants := time.Duration(min(d.options.Pending, len(d.Sites)))
	budget := min(max(d.Whole.Wall*mutants/4, least), max(most, d.Startup.Wall*mutants/4))
	n := int(min(max(budget/d.Whole.Wall, 1), SteadyRuns-1))
	if d.Access == Shared && d.Sandbox.Size() > 1 && d.Whole.Wall < slowSuite {
		// Two runs must overlap to show a clash. A slow suite's first run has already overlapped with a companion.
		return max(n, 2)
	}
	return n
}

// rescale scales down the times that were measured in the first run, to match the average of the repeats. The first run is slower
// than a usual trial, because caches were cold and it was traced.
func (d *draft) rescale(passes []*trial.Outcome) {
	repeats := passes[min(len(passes), 2):] // The second run is left out too, as its snapshots took time.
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

// testsToRunAlone returns the tests that get a process of their own: the parallel ones, or all under EachAlone. It returns none
// if that would not pay, because the binary is slow to start or, without EachAlone, there are more than four such tests for each
// mutant.
func (d *draft) testsToRunAlone() (tests []int32) {
	const slowStart = 100 * time.Millisecond
	for i, test := range d.Tests {
		if test.Parallel || d.EachAlone {
			tests = append(tests, int32(i))
		}
	}
	if d.Startup.Wall > slowStart || len(tests) > 4*min(d.options.Pending, len(d.Sites)) && !d.EachAlone {
		return nil
	}
	return tests
}

// attributeAlone takes in a run of one test by itself. The test is credited with reaching or infecting a site only if the runs of
// the whole suite agree, since a test may take other paths by itself.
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
