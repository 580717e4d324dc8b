package search

import (
	"encoding/binary"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/wire"
)

func reaching(cells ...uint32) executor.Outcome {
	outcome := executor.Outcome{Status: executor.Returned}
	for _, cell := range cells {
		outcome.Marks = binary.LittleEndian.AppendUint32(outcome.Marks, cell<<2|uint32(wire.Reached))
	}
	return outcome
}

func TestARouteIsRareTheFirstTimesThatItIsTaken(t *testing.T) {
	// One function has the cells 1 to 3, and another 7 and 8.
	log := newRouteLog([]Target{{Cell: 2, Near: []uint32{2, 3, 1}}, {Cell: 8, Near: []uint32{8, 7}}})
	plain, doubtful := &specimen{isSensible: true}, &specimen{isSensible: true, doubts: 1}
	panics := reaching(2, 3)
	panics.Status = executor.Panicked
	for i, c := range []struct {
		program       *specimen
		outcome       executor.Outcome
		first, second bool
	}{
		{plain, reaching(1, 2, 8), true, true},
		{plain, reaching(1, 2, 8), true, true},
		{plain, reaching(1, 2, 5, 8), false, false},
		{plain, reaching(1, 2, 7, 8), false, true},
		{doubtful, reaching(1, 2), true, false},
		{&specimen{}, reaching(2, 3), false, false},
		{plain, panics, false, false},
		{plain, reaching(2, 3), true, false},
	} {
		if isRare := log.note(c.program, c.outcome); isRare(2) != c.first || isRare(8) != c.second {
			t.Errorf("program %d: rare in the first function: %t, in the second: %t", i, isRare(2), isRare(8))
		}
	}
}
