package wire

import (
	_ "embed"
	"encoding/binary"
	"iter"
	"slices"
)

// Source is the part of this package that is compiled into test binaries.
//
//go:embed block.go
var Source string

// A Record is one entry of a Block's Events, Inputs or State. Its Text points into the Block.
type Record struct {
	Kind   Kind
	Number int64
	Text   []byte
}

// Records iterates over the records in log, leaving out any that a dying process did not finish.
func Records(log []byte) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for rest := log; len(rest) >= RecordHeaderLen; {
			end := RecordHeaderLen + int64(binary.LittleEndian.Uint32(rest))
			if end > int64(len(rest)) {
				return
			}
			r := Record{Kind(rest[4]), int64(binary.LittleEndian.Uint64(rest[5:])), rest[RecordHeaderLen:end]}
			if r.Kind != 0 && !yield(r) {
				return
			}
			rest = rest[end:]
		}
	}
}

// MarkedCells iterates over the text of a [MarksRecord]. Each entry is four bytes: the cell, with its marks in the two lowest bits.
func MarkedCells(text []byte) iter.Seq2[uint32, Marks] {
	return func(yield func(uint32, Marks) bool) {
		for entry := range slices.Chunk(text, 4) {
			if n := binary.LittleEndian.Uint32(entry); !yield(n>>2, Marks(n&3)) {
				return
			}
		}
	}
}

// EventLog returns the used part of Events.
func (b *Block) EventLog() []byte { return b.Events[:min(b.EventsLen, MaxEventBytes)] }

// InputLog returns the used part of Inputs.
func (b *Block) InputLog() []byte { return b.Inputs[:min(b.InputsLen, MaxInputBytes)] }

// StateLog returns the used part of State.
func (b *Block) StateLog() []byte { return b.State[:min(b.StateLen, MaxStateBytes)] }

// UsedCells returns the cells of the sites that the binary holds.
func (b *Block) UsedCells() []Cell { return b.Cells[:min(b.Sites, MaxSites)] }

// UsedFunctions returns the flags of the functions that the binary has announced.
func (b *Block) UsedFunctions() []bool { return b.Entered[:min(b.Functions, MaxFunctions)] }

// Reset readies the block for another process.
func (b *Block) Reset() {
	clear(b.EventLog())
	clear(b.InputLog())
	clear(b.StateLog())
	clear(b.UsedFunctions())
	if b.Probe {
		clear(b.UsedCells())
	}
	b.Header = Header{Magic: Magic}
}
