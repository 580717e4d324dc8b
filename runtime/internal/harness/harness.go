// Package harness lets the driver choose, order and observe the tests of a binary.
// The wrapper compiles it as part of the generated test main, which has no access to strings, sync or time.
package harness

import (
	"testing"
	"unsafe"

	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/runtime/internal/live"
)

// A Harness carries out the driver's request. A nil Harness leaves the tests alone.
type Harness struct {
	block        *wire.Block
	start        int64
	failedOffset int
	tracker      live.Tracker
	needsTurn    map[string]bool // by test
	examples     []testing.InternalExample
	begun        map[*testing.T]bool
	lock         chan struct{} // guards examples and begun
}

// Install narrows, orders and wraps the lists that the test main hands to package testing.
func Install(block *wire.Block, tests *[]testing.InternalTest, fuzz *[]testing.InternalFuzzTarget, examples *[]testing.InternalExample) *Harness {
	if block == nil {
		return nil
	}
	h := &Harness{block: block, start: live.Now(), failedOffset: failedOffset(), lock: make(chan struct{}, 1)}
	h.tracker, h.needsTurn = live.NewTracker(), map[string]bool{}
	for _, test := range lines(block.Turns[:block.TurnsLen]) {
		h.needsTurn[test] = true
	}
	allAnnounce := live.AnnouncingTests == len(*tests)
	if block.PlanLen > 0 {
		names := lines(block.Plan[:block.PlanLen])
		*tests = planned(names, *tests, func(t testing.InternalTest) string { return t.Name })
		*fuzz = planned(names, *fuzz, func(f testing.InternalFuzzTarget) string { return f.Name })
		*examples = planned(names, *examples, func(e testing.InternalExample) string { return e.Name })
	}
	if allAnnounce {
		h.begun, live.OnTest = map[*testing.T]bool{}, h.onTest
	} else {
		for i, test := range *tests {
			(*tests)[i].F = func(t *testing.T) { h.observe(t, unsafe.Pointer(t)); test.F(t) }
		}
	}
	for i, target := range *fuzz {
		(*fuzz)[i].Fn = func(f *testing.F) { h.observe(f, unsafe.Pointer(f)); target.Fn(f) }
	}
	h.examples = *examples
	for i, example := range h.examples {
		// Package testing compares the output later, and only says so in its own.
		h.examples[i].F = func() {
			h.begin(example.Name)
			example.F()
			h.event(wire.PassRecord, example.Name)
			h.tracker.TestEnded(example.Name, nil)
		}
	}
	return h
}

// onTest observes a test function that has announced itself, unless another test has called it, or it has called itself.
// It returns the test's flag of failure if the test may stop at that. A TestMain could ignore the failure, so what follows may matter there.
func (h *Harness) onTest(argument any, name string) (stop *bool) {
	t := argument.(*testing.T)
	if t == nil || t.Name() != name {
		return nil
	}
	unlock := h.locked()
	isNew := !h.begun[t]
	h.begun[t] = true
	unlock()
	if !isNew {
		return nil
	}
	h.observe(t, unsafe.Pointer(t))
	if !h.block.LeavesLoops || live.HasTestMain || h.failedOffset < 0 {
		return nil
	}
	return (*bool)(unsafe.Add(unsafe.Pointer(t), h.failedOffset))
}

// failedOffset finds the flag that Fail sets, in the part that testing.T and testing.F both begin with. The driver
// reads that flag to learn whether a test had failed before the sandbox denied it a write. It returns -1 unless
// Fail changes exactly one byte of a blank T.
func failedOffset() int {
	t := new(testing.T)
	t.Fail()
	offset := -1
	for i, b := range (*[unsafe.Sizeof(*t)]byte)(unsafe.Pointer(t)) {
		if b != 0 && offset >= 0 {
			return -1
		} else if b != 0 {
			offset = i
		}
	}
	return offset
}

// planned returns the items with the given names, in their order. An external test may share a name with an internal one.
func planned[T any](names []string, items []T, name func(T) string) (chosen []T) {
	byName := make(map[string][]T, len(items))
	for _, item := range items {
		byName[name(item)] = append(byName[name(item)], item)
	}
	for _, name := range names {
		chosen = append(chosen, byName[name]...)
		delete(byName, name)
	}
	return chosen
}

// observe reports the start and the end of a test, whose testing.T or testing.F lies at address.
func (h *Harness) observe(t testing.TB, address unsafe.Pointer) {
	if h.failedOffset >= 0 {
		live.Input(wire.FailedFlagRecord, int64(uintptr(address))+int64(h.failedOffset), t.Name())
	}
	if h.needsTurn[t.Name()] {
		live.AwaitTurn()
		t.Cleanup(func() {
			if !t.Failed() { // A test that has failed may have left its server running.
				live.EndTurn()
			}
		})
	}
	h.begin(t.Name())
	// An early clean-up runs late, after parallel subtests.
	t.Cleanup(func() {
		defer h.tracker.TestEnded(t.Name(), t)
		switch {
		case t.Failed():
			h.fail(t.Name())
		case t.Skipped():
			h.event(wire.SkipRecord, t.Name())
		default:
			h.event(wire.PassRecord, t.Name())
		}
	})
	if h.block.Watch {
		h.watch(t)
	}
}

// watch reports a failure while the test still runs. It uses a timer, since leak checkers would report a goroutine.
// A pending timer keeps the runtime from seeing a deadlock, so the driver asks for this only after a timeout.
func (h *Harness) watch(t testing.TB) {
	const twentyMilliseconds = 20e6
	live.After(twentyMilliseconds, func() {
		if t.Failed() {
			h.fail(t.Name())
		} else if t.Context().Err() == nil {
			h.watch(t)
		}
	})
}

func (h *Harness) begin(test string) {
	live.Begin()
	h.tracker.TestBegan(test)
	h.event(wire.StartRecord, test)
}

func (h *Harness) fail(test string) {
	h.event(wire.FailRecord, test)
	live.Note(&h.block.Failed)
	if h.block.FailFast {
		h.skipExamples()
	}
}

// skipExamples extends -test.failfast to the examples, which it does not cover.
func (h *Harness) skipExamples() {
	defer h.locked()()
	for i := range h.examples {
		h.examples[i].F, h.examples[i].Output = func() {}, ""
	}
}

func (h *Harness) event(kind wire.Kind, name string) {
	live.ReportMarks()
	live.ReportEntered()
	live.Event(kind, live.Now()-h.start, name)
}

// Start is called just before the first test.
func (h *Harness) Start() {
	if h != nil {
		h.tracker.BeforeTests()
	}
}

// Finish records that package testing has run every test it was going to.
func (h *Harness) Finish() {
	if h != nil {
		live.Note(&h.block.Ended)
		if !h.block.FailFast || !h.block.Failed { // Nobody asks what is left after a kill.
			h.tracker.AfterTests()
		}
	}
}

func (h *Harness) locked() (unlock func()) {
	h.lock <- struct{}{}
	return func() { <-h.lock }
}

func lines(text []byte) (lines []string) {
	start := 0
	for i := range len(text) + 1 {
		if i == len(text) || text[i] == '\n' {
			lines, start = append(lines, string(text[start:i])), i+1
		}
	}
	return lines
}
