package probe

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/trial"
)

// This file finds a [Setup] under which the unmutated suite passes. After each failure it changes one thing and runs the suite
// again: it excludes a test, lets the tests write to more places, runs one trial at a time, or falls back to a plain build.

// maxErraticRuns bounds how often an erratic suite (see [Setup]) may fail outside its tests before the probe gives up.
const maxErraticRuns = 20

// findPassingRuns changes the setup until the whole suite passes. It returns the traced run that passed, followed by any
// companions (see firstRun) that passed too.
func (d *draft) findPassingRuns(ctx context.Context) ([]*trial.Outcome, error) {
	outcome, companions, err := d.firstRunWithLeastAccess(ctx)
	// If the first run failed and a companion passed, they swap places. The failure is then handled like that of any repeat.
	if i := slices.IndexFunc(companions, (*trial.Outcome).Passed); err == nil && i >= 0 && !outcome.Passed() {
		outcome, companions[i] = companions[i], outcome
	}
	for erratic := 0; err == nil; companions = nil {
		d.Footprints = append(d.Footprints, outcome.Footprint())
		switch {
		case d.Sandbox.Learn(d.Suite, outcome): // The scratch copy lacked something, so the run says nothing.
		case outcome.Passed():
			return d.keepPasses([]*trial.Outcome{outcome}, companions...), nil
		case d.Erratic && len(outcome.Failed) == 0 && erratic < maxErraticRuns:
			erratic++
		case d.Erratic && len(outcome.Failed) == 0:
			return nil, d.failsUnmutated(outcome)
		default:
			if err := d.remedy(ctx, outcome); err != nil {
				return nil, err
			}
		}
		outcome, err = d.run(ctx, d.traced(nil), d.Access)
	}
	return nil, err
}

// traced returns a trial that also records when each test starts and ends, and which marks it leaves.
func (d *draft) traced(plan Plan) trial.Request {
	r := d.request(plan)
	r.Trace = d.Schemata
	return r
}

// keepPasses appends to passes the repeats that passed. For each repeat that failed, it changes the setup with handleFlake.
func (d *draft) keepPasses(passes []*trial.Outcome, repeats ...*trial.Outcome) []*trial.Outcome {
	access := d.Access
	for _, repeat := range repeats {
		if repeat.Passed() {
			passes = append(passes, repeat)
		} else {
			d.handleFlake(repeat, repeat.Failed, access)
		}
	}
	return passes
}

// handleFlake changes the setup after an unmutated failure that does not happen every time. If another trial may have disturbed
// the run, the suite becomes Exclusive. Otherwise the given tests are excluded as flaky or, if there are none, the suite is
// marked as erratic. Access is the access that the failed run had.
func (d *draft) handleFlake(failure *trial.Outcome, tests []string, access Access) {
	switch {
	// Before reviewAccess, Private is only a guess, under which the first run and its companions have run side by side.
	case access != Exclusive && len(d.Turns) == 0 && d.Sandbox.Size() > 1 && failure.Effects.SharesState, len(d.Turns) > 0 && failure.Network.PortBusy:
		if d.Access != Exclusive {
			d.becomeExclusive()
		}
	case len(tests) == 0 && !d.Erratic:
		d.Erratic = true
		d.notify(ErraticNotice(d.Suite))
	case d.Excluded.Add(Flaky, tests):
		d.notify(FlakyNotice(d.Suite, tests))
	}
}

// remedy changes one thing that may let the suite pass, or returns the error that ends the run. No change is ever undone, and
// only so many are possible, so the search ends.
func (d *draft) remedy(ctx context.Context, failure *trial.Outcome) error {
	for _, try := range []func(context.Context, *trial.Outcome) (bool, error){d.blameSchemataSoon, d.retry, d.findRoom, d.blameSchemata} {
		if helped, err := try(ctx, failure); helped || err != nil {
			return err
		}
	}
	switch tests := qualify(d.Suite, failure.Failed); {
	case failure.Denied != "" && d.Excluded.Add(Confined, failure.Failed):
		d.notify(result.Noticef(result.CodeSandboxDenied,
			"left out %s, which the sandbox does not let write to %s; --allow-write permits that, to mutants as well", tests, failure.Denied))
	case len(d.Excluded.Tests(Flaky, Confined)) > 0 && d.Excluded.Add(Flaky, failure.Failed):
		d.notify(result.Noticef(result.CodeNeedsSkippedTest, "left out %s, which cannot pass without a test that is left out", tests))
	default:
		return d.failsUnmutated(failure)
	}
	return nil
}

func (d *draft) failsUnmutated(failure *trial.Outcome) error {
	advice := "fix them, or leave them out with -- -skip=" + cmp.Or(failure.Culprit(), "NAME") +
		". If they pass under go test, they notice the scratch copy or the sandbox (see docs/safety.md)"
	if failure.Denied != "" {
		advice = "the sandbox does not let them write to " + failure.Denied + ", which --allow-write permits"
	}
	return fault.Baseline(result.CodeTestsFail, "the tests of %s fail without any mutant; %s:\n%s", d.Suite.Path, advice, failure.Output)
}

// retry runs the suite again a few times, with no trial beside it that could disturb it. It reports whether the failure went
// away, at least for some of the tests, and has then changed the setup with handleFlake.
func (d *draft) retry(ctx context.Context, failure *trial.Outcome) (bool, error) {
	const tries, patience = 8, 10 * time.Second
	access := d.Access
	if access == Shared {
		access = Exclusive
	}
	for try, spent := 0, time.Duration(0); try < tries && spent < patience; try++ {
		outcome, err := d.run(ctx, d.request(nil), access)
		if err != nil {
			return false, err
		}
		spent += outcome.Wall
		recovered := without(failure.Failed, outcome.Failed)
		// A test counts as recovered only if this run passed, or failed in another test. A run that fails outside the tests may
		// have ended before it came to the tests that failed earlier.
		if outcome.Passed() || len(recovered) > 0 && len(outcome.Failed) > 0 {
			d.handleFlake(failure, recovered, d.Access)
			return true, nil
		}
	}
	return false, nil
}

// blameSchemataSoon is a short cut to blameSchemata for a slow suite, where each of the other remedies would run the whole suite.
// It runs only the tests that failed. If they keep failing by themselves but pass in a plain build, it excludes them as
// [Sensitive] and reports true.
func (d *draft) blameSchemataSoon(ctx context.Context, failure *trial.Outcome) (bool, error) {
	const tries = 3
	if !d.Schemata || failure.Wall < slowSuite || len(failure.Failed) == 0 {
		return false, nil
	}
	r := d.request(failure.Failed)
	r.Limits.Clock = failure.Wall
	for range tries {
		again, err := d.run(ctx, r, d.Access)
		if err != nil || again.Denied != "" || again.Wall > failure.Wall/tries || len(without(failure.Failed, again.Failed)) > 0 {
			return false, err
		}
	}
	plain := d.Profile
	plain.Schemata = false
	var err error
	if plain.Binary, err = d.Runner.Plain(ctx, d.Suite); err != nil {
		return false, err
	}
	r = plain.Request(failure.Failed, nil)
	r.Limits = d.Limits
	outcome, err := d.Runner.Run(ctx, Task{Request: r, Access: d.Access})
	return err == nil && outcome.Passed() && d.excludeSensitive(failure.Failed), err
}

func (d *draft) excludeSensitive(tests []string) (anyIsNew bool) {
	if anyIsNew = d.Excluded.Add(Sensitive, tests); anyIsNew {
		d.notify(result.Noticef(result.CodeSchemataSensitive,
			"%s passes only without schemata (it may count allocations or stack frames), so the mutants that it could detect are rebuilt", qualify(d.Suite, tests)))
	}
	return anyIsNew
}

// blameSchemata reports whether some of what failed passes in a plain build. If so, it excludes those tests as [Sensitive] or, if
// that excludes no further test, switches the whole suite to the plain build. Either way, those tests judge only rebuilt mutants.
func (d *draft) blameSchemata(ctx context.Context, failure *trial.Outcome) (bool, error) {
	if !d.Schemata {
		return false, nil
	}
	binary, err := d.Runner.Plain(ctx, d.Suite)
	if err != nil {
		return false, err
	}
	r := d.request(nil)
	r.Binary, r.Harness, r.Probe, r.Skip = binary, false, false, d.Excluded.Tests(Flaky, Confined)
	plain, err := d.Runner.Run(ctx, Task{Request: r, Access: d.Access})
	if err != nil {
		return false, err
	}
	sensitive := without(failure.Failed, plain.Failed)
	switch {
	case !plain.Passed() && (len(plain.Failed) == 0 || len(sensitive) == 0):
		return false, nil
	case d.excludeSensitive(sensitive):
		return true, nil
	}
	d.notify(result.Noticef(result.CodeSuiteNeedsRebuild, "the tests of %s pass only without schemata, so they judge by rebuilding", d.Suite.Path))
	return true, d.usePlainBinary(ctx)
}

// without returns the tests that are not among others.
func without(tests, others []string) []string {
	return slices.DeleteFunc(slices.Clone(tests), func(test string) bool { return slices.Contains(others, test) })
}
