package trial

import (
	"sync"
	"time"

	"github.com/gomut/gomut/internal/wire"
)

// A test that listens on a fixed port cannot run in two trials at once. If the rest of its suite is slow, running the trials
// one at a time would waste most of the machine. So the trials run side by side, and take turns at just that test:
// the harness stops before it until the worker holds the pool's one turn.

// A turnKeeper gets and gives back the turn for one process.
type turnKeeper struct {
	turn   *sync.Mutex
	isHeld bool

	lastSeen time.Duration // the time of the previous sample
	waited   time.Duration // the time spent waiting for the turn, which counts towards no limit
}

// update is called at each sample of the process. The harness counts, in the block, the turns that it has asked for and ended.
// It waits before a test until update has raised TurnsGranted to match.
func (k *turnKeeper) update(b *wire.Block, now time.Duration) {
	if k.isHeld && b.TurnsEnded == b.TurnsGranted {
		k.release()
	}
	if asked := b.TurnsAsked; !k.isHeld && asked > b.TurnsGranted {
		k.waited += now - k.lastSeen
		if k.turn.TryLock() {
			k.isHeld, b.TurnsGranted = true, asked
		}
	}
	k.lastSeen = now
}

func (k *turnKeeper) release() {
	if k.isHeld {
		k.isHeld = false
		k.turn.Unlock()
	}
}

// hasTurn reports whether a process is in a test for which it has been given the turn.
func hasTurn(b *wire.Block) bool { return b.TurnsGranted > b.TurnsEnded }

// runningTest returns the test that has started last, or "" if anything has ended since.
func runningTest(b *wire.Block) (test string) {
	for record := range wire.Records(b.EventLog()) {
		switch record.Kind {
		case wire.StartRecord:
			test = string(record.Text)
		case wire.PassRecord, wire.FailRecord, wire.SkipRecord:
			test = ""
		}
	}
	return test
}
