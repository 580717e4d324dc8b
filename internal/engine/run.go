package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// Run gives the mutants that a query selects their verdicts. If it is interrupted, it returns a report of
// what was judged beside the error.
func (e *Engine) Run(ctx context.Context, q Query) (*result.Report, error) {
	began, sheet := time.Now(), newVerdicts(nil)
	defer e.events.subscribe(sheet.listen)()
	defer e.dropHeadStart()
	selected, generated, err := e.selectMutants(ctx, q, true)
	if err != nil {
		return nil, err
	}
	sheet.track(selected.Mutants)
	if err := e.checkHasTests(sheet); err != nil {
		return nil, err
	}
	limit := startTimeLimit(ctx, began, q.MaxTime)
	defer limit.stop()

	err = e.judgeAndStore(limit, sheet, q)
	if err == nil {
		err = e.checkIgnoreComments(limit, sheet.mutants, q)
	}
	if err == nil && q.Equivalence {
		limit.noteProgress() // Every mutant has a verdict, so --max-time may end the run even if nothing new was stored.
		err = e.findEquivalents(limit.ctx, sheet.mutants)
	}
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
		sheet.leaveUndecided("the run was interrupted; run it again to go on")
	case err != nil && limit.ctx.Err() != nil:
		err = nil
		sheet.leaveUndecided(fmt.Sprintf("--max-time %s was over; run again to go on", q.MaxTime))
	case err != nil:
		return nil, err
	}
	return &result.Report{
		Schema: result.Schema, Version: e.options.Version, Summary: new(selected.Summarize(sheet.mutants)),
		Shard: selected.Shard, Quick: e.options.Quick, Notices: slices.SortedFunc(slices.Values(sheet.notices), result.Notice.Compare),
		GeneratedFiles: generated, Mutants: sheet.mutants,
	}, err
}

// judgeAndStore settles the pending mutants by the cheapest means first: the store, then proofs, then trials.
func (e *Engine) judgeAndStore(limit *timeLimit, sheet *verdicts, q Query) (err error) {
	o := passOptions{method: e.options.Method}
	o.isNarrow = q.Selection.IsNarrow()
	if e.options.Store != nil {
		o.savesProfiles, o.loadsProfiles = true, !q.Fresh
		if !q.Fresh {
			if o.earlierVerdicts, err = e.recall(sheet, q); err != nil {
				return err
			}
		}
		keeper := e.newKeeper(limit.noteProgress)
		defer func() { err = errors.Join(err, keeper.close()) }()
		defer e.events.subscribe(keeper.listen)()
	}
	if err := e.settleProved(limit.ctx, sheet); err != nil {
		return err
	}
	return e.judgeAll(limit.ctx, sheet, o)
}

// judgeAll judges the mutants that have no verdict. That takes one pass, unless a test proves flaky on the way, or trials are
// found to clash. Verdicts are then taken back, and those mutants are judged in another pass. The loop ends because each test can
// prove flaky only once, and each suite can clash only once.
func (e *Engine) judgeAll(ctx context.Context, sheet *verdicts, o passOptions) error {
	for pending := sheet.pending(); len(pending) > 0; pending = sheet.pending() {
		if err := e.runPass(ctx, pending, o); err != nil {
			return err
		}
		o.earlierVerdicts = nil // Otherwise a verdict that was taken back could be reused in the next pass.
	}
	return nil
}

// checkHasTests refuses to judge mutants that nothing could detect, as the user has surely named the wrong packages.
func (e *Engine) checkHasTests(sheet *verdicts) error {
	if len(e.code.project.Suites) > 0 || len(sheet.pending()) == 0 {
		return nil
	}
	return fault.Usage(result.CodeNoTests, "the named packages have no tests, so nothing can detect a mutant; "+
		"write a _test.go file, or name the packages that test them with --test-packages")
}
