// Package harness lets the driver, the gomut process that starts a test binary, choose, order and observe the binary's
// tests.
//
// The wrapper compiles these files into the test main that go test generates. The compiler is given only the packages that
// the test main imports, so this code cannot use strings, sync or time.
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
	start        int64 // when the harness was installed, by live.Now
	failedOffset int   // see the function failedOffset
	tracker      live.Tracker
	needsTurn    map[string]bool // the names of the tests that must wait for their turn; see live.AwaitTurn
	examples     []testing.InternalExample
	begun        map[*testing.T]bool // the tests that onTest has seen
	lock         chan struct{}       // a mutex for examples and begun
}

// Install changes the lists that the test main hands to package testing, so that they hold only the planned tests, in the
// plan's order, and report to the driver. It returns nil if block is nil.
func Install(block *wire.Block, tests *[]testing.InternalTest, fuzz *[]testing.InternalFuzzTarget, examples *[]testing.InternalExample) *Harness {
	if block == nil {
		return nil
	}
	h := &Harness{block: block, start: live.Now(), failedOffset: failedOffset(), lock: make(chan struct{}, 1)}
	h.tracker, h.needsTurn = live.NewTracker(), map[string]bool{}
	for _, test := range lines(block.Turns[:block.TurnsLen]) {
		h.needsTurn[test] = true
	}
	// If every test calls live.BeginTest itself, none has to be wrapped, which would add a frame to its stack.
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
		// An example is reported as passed once its function returns. Package testing compares the example's output only
		// afterwards, and a mismatch shows only in what the binary prints.
		h.examples[i].F = func() {
			h.begin(example.Name)
			example.F()
			h.event(wire.PassRecord, example.Name)
			h.tracker.TestEnded(example.Name, nil)
		}
	}
	return h
}

// onTest receives the calls of live.BeginTest, and starts to observe the test. It ignores a test function that another test
// has called, or that has called itself.
//
// If the test may stop at its first failure, onTest returns the flag that package testing sets when it fails. It may not if
// there is a TestMain, which could ignore the failure, so that the rest of the test still matters.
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

// failedOffset returns the offset of the unexported flag that Fail sets, within the part that testing.T and testing.F both
// begin with. The driver reads that flag to learn whether a test had failed before the sandbox denied it a write. The flag
// is found by calling Fail on a zero T. The result is -1 unless that changes exactly one byte.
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
	// Clean-ups run after all subtests, even parallel ones, and in reverse order. This one is registered before the test's
	// own, so it runs after them, when the test's result is final.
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

// event reports that a test has begun or ended. It first reports the marks and the entered functions since the previous
// event, so that the driver can tell which test they belong to.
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
		if !h.block.FailFast || !h.block.Failed { // After a kill, the leftovers do not matter.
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
