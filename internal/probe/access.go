package probe

import (
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/trial"
)

// reviewAccess replaces the guess that was made from the binary by what the passing runs have done.
func (d *draft) reviewAccess(passes []*trial.Outcome) {
	some := func(is func(*trial.Outcome) bool) bool { return slices.ContainsFunc(passes, is) }
	picksByWorker := d.inputs.Has(trial.Variable, "GOMUT_WORKER")
	shares := some(func(run *trial.Outcome) bool {
		return run.Effects.SharesState && (picksByWorker || !d.canTakeTurns(run))
	})
	switch {
	case d.Access == Exclusive:
	case some(func(run *trial.Outcome) bool { return run.Network.PortBusy }), // A server has outlived its test's turn.
		shares && hasFixedPort(passes) && !picksByWorker && d.Sandbox.Size() > 1:
		d.becomeExclusive()
	case shares || d.Room.Temp != trial.NoTemp:
		d.Access = Shared
	case len(d.Excluded) == 0: // An excluded test is sometimes run too, and was not seen here.
		d.Access = Private
	}
	if d.Access == Private {
		for _, run := range passes {
			d.Turns = append(d.Turns, without(run.Network.FixedPortTests, d.Turns)...)
		}
	}
}

// canTakeTurns reports whether all that a run shared was fixed ports, each within one test that the harness can hold back.
func (d *draft) canTakeTurns(run *trial.Outcome) bool {
	return run.Effects.SharesOnlyPorts && !slices.ContainsFunc(run.Network.FixedPortTests, func(test string) bool {
		index := d.Index(test)
		return index < 0 || d.Tests[index].Parallel || strings.HasPrefix(test, "Example")
	})
}

// hasFixedPort reports whether several runs all listened on one port. A port that the system picks differs between them.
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
