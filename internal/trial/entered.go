package trial

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/gomut/gomut/internal/wire"
)

// Entered says which functions a process ran, by the name of the test that was running. The empty name stands for the time
// between tests, after them, and while several ran at once. A value is a list of function numbers, each of four bytes in
// little-endian order, as the harness writes them. Read it with [Entered.By].
type Entered map[string][]byte

// BeforeTests stands in [Entered] for the time before the first test, in which the initialisers run. No test can have this name.
const BeforeTests = "(before the tests)"

// By iterates over the numbers of the functions that ran during a test. Some may come more than once.
func (e Entered) By(test string) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for number := range slices.Chunk(e[test], 4) {
			if !yield(int32(binary.LittleEndian.Uint32(number))) {
				return
			}
		}
	}
}

// Add notes that some functions ran during a test.
func (e Entered) Add(test string, functions ...int32) {
	for _, number := range functions {
		e[test] = binary.LittleEndian.AppendUint32(e[test], uint32(number))
	}
}

// readEntered reads the entered functions from a block. It returns nil if the log overflowed, since some would be missing.
func readEntered(b *wire.Block) Entered {
	if b.EventsLen > wire.MaxEventBytes {
		return nil
	}
	entered, running := Entered{}, BeforeTests
	for record := range wire.Records(b.EventLog()) {
		switch record.Kind {
		case wire.EnteredRecord:
			entered[running] = append(entered[running], record.Text...)
		case wire.StartRecord:
			running = string(record.Text)
		case wire.PassRecord, wire.FailRecord, wire.SkipRecord:
			running = ""
		default:
		}
	}
	for number, isSet := range b.UsedFunctions() {
		if isSet {
			entered.Add(running, int32(number))
		}
	}
	return entered
}
