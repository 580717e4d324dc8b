package live

import "github.com/gomut/gomut/internal/wire"

// findDriver sets these to functions of the Go runtime and of package time, which this package cannot import.
var (
	// atomicAdd adds to a counter that other processes share, and returns the sum.
	atomicAdd func(counter *uint32, delta int32) uint32
	// Now reads a monotonic clock, in nanoseconds.
	Now func() int64
	// After calls f in its own goroutine after some nanoseconds.
	After func(delay int64, f func())
)

// Driver returns the block that holds the driver's request, if the driver started this very process. Otherwise it returns
// nil.
func Driver() *wire.Block {
	if isOwner {
		return block
	}
	return nil
}

// Event appends a record to the block's Events.
func Event(kind wire.Kind, number int64, text string) {
	record(block.Events[:], &block.EventsLen, kind, number, text)
}

// Note sets one of the header's flags. The harness is compiled with the race detector if the tests are, but this package is
// not, so a write that is made here cannot be reported as a race.
//
//go:noinline
func Note(flag *bool) { *flag = true }

// Begin counts a test as begun.
func Begin() { atomicAdd(&block.Started, 1) }

// ReportMarks reports the marks made since it was last called.
func ReportMarks() {
	if block.Trace {
		Event(wire.MarksRecord, int64(block.Steps()), string(TakeMarks()))
	}
}

// TakeMarks returns the marks made since it was last called, as the text of a [wire.MarksRecord]. It turns the infected
// sites on again, so that they record the next test's marks too.
func TakeMarks() (text []byte) {
	for _, sites := range probed {
		for i := range sites {
			s := &sites[i]
			cell := &block.Cells[s.cell]
			if cell.Open != 0 { // An evaluation began and never ended, so it panicked.
				cell.Open, cell.Infected, cell.Recent = 0, true, wire.Reached|wire.Infected
			}
			if cell.Recent != 0 {
				n := s.cell<<2 | uint32(cell.Recent)
				text = append(text, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
				cell.Recent = 0
				s.state = probing
			}
		}
	}
	return text
}

// record appends a record to one of the block's logs, whose used length is *length. Several goroutines and processes may do
// so at once, so it reserves its space by an atomic addition. If the record does not fit, the length stays past the log's
// capacity, which tells the driver that records were lost.
func record(log []byte, length *uint32, kind wire.Kind, number int64, text string) {
	if *length > uint32(len(log)) {
		return
	}
	size := uint32(wire.RecordHeaderLen + len(text))
	end := atomicAdd(length, int32(size))
	if end > uint32(len(log)) {
		return
	}
	r := log[end-size : end]
	putLittleEndian(r[:4], uint64(len(text)))
	putLittleEndian(r[5:wire.RecordHeaderLen], uint64(number))
	copy(r[wire.RecordHeaderLen:], text)
	r[4] = byte(kind) // The kind comes last, so that a reader can tell an unfinished record.
}

func putLittleEndian(b []byte, n uint64) {
	for i := range b {
		b[i] = byte(n >> (8 * i))
	}
}

// An inputLogger is told by package os of each file and environment variable that the process reads.
type inputLogger struct{}

func (inputLogger) Getenv(name string) { input(wire.GetenvRecord, name) }
func (inputLogger) Stat(name string)   { input(wire.StatRecord, name) }
func (inputLogger) Open(name string)   { input(wire.OpenRecord, name) }
func (inputLogger) Chdir(name string)  { input(wire.ChdirRecord, name) }

func input(kind wire.Kind, name string) { Input(kind, 0, name) }

// Input adds to the log that tells the driver what the process has touched.
func Input(kind wire.Kind, number int64, text string) {
	record(block.Inputs[:], &block.InputsLen, kind, number, text)
}

// inputPort logs the first word of a socket's address, if that is a port. In a Unix-domain address it is a pointer to the name,
// and no string lies in the first 64 KiB of memory.
func inputPort(kind wire.Kind, word int) {
	if uint(word) < 1<<16 {
		Input(kind, int64(word), "")
	}
}

// attach connects this process to the driver's block. The first process to attach is the one that the driver started. Any
// later one is a child of a test.
func attach(b *wire.Block, pid int) {
	block, header = b, &b.Header
	if b.Owner == 0 {
		b.Owner = int32(pid)
	}
	isOwner = b.Owner == int32(pid)
	if !isOwner {
		input(wire.ChildRecord, "")
	}
}

// AwaitTurn waits until the driver lets this process run a test that no other trial may run at the same time, such as one
// that listens on a fixed port. A process does not end its turn after a failed test, and then need not ask again.
//
//go:noinline
func AwaitTurn() {
	const twoMilliseconds = 2e6
	if block.TurnsAsked == block.TurnsEnded {
		atomicAdd(&block.TurnsAsked, 1)
	}
	wake := make(chan struct{}, 1)
	for atomicAdd(&block.TurnsGranted, 0) < block.TurnsAsked { // Adding zero is an atomic read.
		After(twoMilliseconds, func() { wake <- struct{}{} })
		<-wake
	}
}

// EndTurn lets another process have the turn.
//
//go:noinline
func EndTurn() { atomicAdd(&block.TurnsEnded, 1) }
