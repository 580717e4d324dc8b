package probe

import (
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/trial"
)

// reviewAccess sets the suite's Access by what the passing runs have really shared. Until then, it is a guess from what the
// binary could do.
func (d *draft) reviewAccess(passes []*trial.Outcome) {
	some := func(is func(*trial.Outcome) bool) bool { return slices.ContainsFunc(passes, is) }
	// Tests that read GOMUT_WORKER are taken to pick a port or a database of their own on each worker.
	picksByWorker := d.inputs.Has(trial.Variable, "GOMUT_WORKER")
	shares := some(func(run *trial.Outcome) bool {
		return run.Effects.SharesState && (picksByWorker || !d.canTakeTurns(run))
	})
	switch {
	case d.Access == Exclusive:
	case some(func(run *trial.Outcome) bool { return run.Network.PortBusy }), // A server has kept its port after its test ended.
		shares && hasFixedPort(passes) && !picksByWorker && d.Sandbox.Size() > 1:
		d.becomeExclusive()
	case shares || d.Room.Temp != trial.NoTemp:
		d.Access = Shared
	case len(d.Excluded) == 0: // Some trials run the excluded tests too, and these runs do not show what those share.
		d.Access = Private
	}
	if d.Access == Private {
		for _, run := range passes {
			d.Turns = append(d.Turns, without(run.Network.FixedPortTests, d.Turns)...)
		}
	}
}

// canTakeTurns reports whether a run shared nothing but fixed ports, each within a test that the harness can make wait until no
// other trial is running it. That rules out parallel tests, examples, and code outside the tests.
func (d *draft) canTakeTurns(run *trial.Outcome) bool {
	return run.Effects.SharesOnlyPorts && !slices.ContainsFunc(run.Network.FixedPortTests, func(test string) bool {
		index := d.Index(test)
		return index < 0 || d.Tests[index].Parallel || strings.HasPrefix(test, "Example")
	})
}

// hasFixedPort reports whether there are several runs, and all of them listened on the same port. That shows a fixed port, since
// a port that the system picks differs from run to run.
func hasFixedPort(runs []*trial.Outcome) bool {
	for port := range runs[0].Network.Ports {
		if len(runs) > 1 && !slices.ContainsFunc(runs, func(run *trial.Outcome) bool { return !run.Network.Ports[port] }) {
			return true
		}
	}
	return false
}

func (d *draft) becomeExclusive() {
	d.Access = Exclusive
	d.notify(ExclusiveNotice(d.Suite))
}
