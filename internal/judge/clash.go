package judge

import (
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/probe"
)

// This file deals with trials that disturb each other through something outside their processes. Such a clash works both ways:
// another trial can delete the row that a test looks for, and it can write the row that the mutant failed to write. So once a
// suite is known to clash, nothing counts that its trials showed while they ran side by side.

// mayBeClash reports whether a trial on another worker could have caused a trial's odd outcome, through something that they
// share.
func (t *Trust) mayBeClash(record Record) bool {
	return record.Access == probe.Shared && !t.hasOneWorker
}

// lostItsPort reports whether a trial found its fixed port busy, although the suite's trials take turns at the tests that use it
// (see [probe.Setup]). That happens when another trial's server outlives its test.
func lostItsPort(record Record) bool {
	return record.Access == probe.Private && len(record.Request.Turns) > 0 && record.Outcome.Network.PortBusy
}

// noteLostPort counts a trial that was refused its port, which is then simply tried again. On a busy machine a server can outlive
// its test by a moment, and that is no reason to run thousands of trials one at a time. The suite becomes Exclusive only if the
// same trial is refused three times.
func (t *Trust) noteLostPort(record Record) Change {
	const tries = 3
	key := record.Request.Mutant + "\n" + string(keyOf(record.Plan))
	t.lostPorts[key]++
	if t.lostPorts[key] >= tries && record.epoch == t.epoch {
		return t.BecomeExclusive()
	}
	return Change{}
}

// BecomeExclusive makes the suite's trials run one at a time, unless they do already. It takes back all the verdicts that the
// suite has given, since a clash may have caused any of them.
func (t *Trust) BecomeExclusive() Change {
	if t.access == probe.Exclusive {
		return Change{}
	}
	t.access = probe.Exclusive
	return t.change(Change{Distrusted: append(slices.Sorted(maps.Keys(t.indexOf)), ""), Clashed: true}, probe.ExclusiveNotice(t.profile.Suite))
}

// hasClashed reports whether the suite has become Exclusive since its probe.
func (t *Trust) hasClashed() bool { return t.access != t.profile.Access }

// mayHaveClashed reports whether a trial was let run beside others that it is now known to clash with.
func mayHaveClashed(record Record) bool {
	return record.Suite.Trust.access == probe.Exclusive && record.Access != probe.Exclusive
}

// withoutClashes returns the case as if the trials that may have clashed had never run.
func (c *Case) withoutClashes() *Case {
	if !slices.ContainsFunc(c.History, mayHaveClashed) {
		return c
	}
	cleared := *c
	cleared.History = slices.DeleteFunc(slices.Clone(c.History), mayHaveClashed)
	return &cleared
}
