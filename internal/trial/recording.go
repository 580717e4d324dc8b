package trial

import (
	"slices"

	"github.com/gomut/gomut/internal/wire"
)

// A Recording is a copy of what a probing process wrote to the shared memory, which the next process overwrites.
type Recording struct {
	Events []byte       // read it with [wire.Records]
	Marks  []wire.Marks // for each cell, over the whole run
	Steps  uint64
}

func copyRecording(b *wire.Block) *Recording {
	r := &Recording{Events: slices.Clone(b.EventLog()), Marks: make([]wire.Marks, len(b.UsedCells())), Steps: b.Steps()}
	for i, cell := range b.UsedCells() {
		r.Marks[i] = cell.Marks()
	}
	return r
}
