// Package wiretest fills a block as a test process would.
package wiretest

import (
	"encoding/binary"

	"github.com/gomut/gomut/internal/wire"
)

// Event appends a record to the block's Events.
func Event(b *wire.Block, kind wire.Kind, number int64, text string) {
	b.EventsLen += uint32(copy(b.Events[b.EventsLen:], encode(kind, number, text)))
}

// Input appends a record to the block's Inputs.
func Input(b *wire.Block, kind wire.Kind, number int64, text string) {
	b.InputsLen += uint32(copy(b.Inputs[b.InputsLen:], encode(kind, number, text)))
}

// Mark marks a site's cell as reached, and perhaps as infected. It returns text, the text of a [wire.MarksRecord], with that
// mark appended.
func Mark(b *wire.Block, text []byte, cell int, infected bool) []byte {
	now := wire.Cell{Reached: true, Infected: infected}
	b.Cells[cell] = wire.Cell{Reached: true, Infected: infected || b.Cells[cell].Infected}
	return binary.LittleEndian.AppendUint32(text, uint32(cell)<<2|uint32(now.Marks()))
}

func encode(kind wire.Kind, number int64, text string) []byte {
	header := append(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), byte(kind))
	return append(binary.LittleEndian.AppendUint64(header, uint64(number)), text...)
}
