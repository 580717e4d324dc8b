package equivalence

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// The layout of an object file is documented in cmd/internal/goobj, which cannot be imported.
const (
	objectMagic = "\x00go120ld"
	offsetsAt   = len(objectMagic) + 8 + 4 // after the fingerprint and the flags

	stringSize = 8               // a length and an offset
	symbolSize = stringSize + 13 // a name and the attributes
	refSize    = 8               // a reference to a symbol: a package's index and the symbol's index
	relocSize  = 15 + refSize    // an offset, a size, a type, an addend and a reference
	auxSize    = 1 + refSize     // a kind and a reference
)

// The blocks of an object file, in order.
const (
	_ = iota // imports
	blockPackages
	_ // files
	blockDefs
	blockShortHashedDefs
	blockHashedDefs
	blockNamedDefs
	blockNamedRefs
	_ // flags of references
	_ // short hashes
	_ // hashes
	blockRelocIndex
	blockAuxIndex
	blockDataIndex
	blockRelocs
	blockAux
	blockData
)

// A reference to a symbol that is not taken from an import has one of these values in place of the package's index.
const (
	refNamed = 1<<31 - 1 - iota
	refShortHashed
	refHashed
	_ // predefined in the runtime
	refSelf
)

var errFormat = errors.New("this Go version writes object files that gomut cannot read; update gomut")

// An object is the compiler's output for the linker. Its symbols are numbered consecutively through the blocks from blockDefs to
// blockNamedRefs, so those that it defines come first.
type object []byte

// openObject finds the object in the archive that the compiler wrote.
func openObject(archive []byte) (object, error) {
	const endOfHeader = "\n!\n"
	at := bytes.Index(archive, []byte(endOfHeader+objectMagic))
	if at < 0 {
		return nil, errFormat
	}
	o := object(archive[at+len(endOfHeader):])
	// Go has changed the format before without changing the magic string, so check that the sizes of the tables add up.
	defined := o.firstSymbol(blockNamedRefs)
	for _, table := range []struct{ index, block, size int }{
		{blockRelocIndex, blockRelocs, relocSize}, {blockAuxIndex, blockAux, auxSize}, {blockDataIndex, blockData, 1},
	} {
		index := o.block(table.index)
		if len(index) != 4*(defined+1) || len(o.block(table.block)) != table.size*number(index[4*defined:]) {
			return nil, errFormat
		}
	}
	return o, nil
}

func number(b []byte) int { return int(binary.LittleEndian.Uint32(b)) }

func (o object) offset(block int) int { return number(o[offsetsAt+4*block:]) }

func (o object) block(block int) []byte { return o[o.offset(block):o.offset(block+1)] }

// text returns the string that ref locates by its length and offset.
func (o object) text(ref []byte) []byte { return o[number(ref[4:]):][:number(ref)] }

// firstSymbol returns the number of the first symbol in a block.
func (o object) firstSymbol(block int) int {
	return (o.offset(block) - o.offset(blockDefs)) / symbolSize
}

// symbol returns a symbol's name, and its ABI, kind, flags, size and alignment.
func (o object) symbol(i int) (name, attributes []byte) {
	entry := o[o.offset(blockDefs)+i*symbolSize:][:symbolSize]
	return o.text(entry), entry[stringSize:]
}

func (o object) relocs(i int) []byte { return o.part(blockRelocIndex, blockRelocs, relocSize, i) }
func (o object) aux(i int) []byte    { return o.part(blockAuxIndex, blockAux, auxSize, i) }
func (o object) data(i int) []byte   { return o.part(blockDataIndex, blockData, 1, i) }

// part returns the entries of symbol i in a block whose entries have the given size. The block index says where each symbol's
// entries begin.
func (o object) part(index, block, size, i int) []byte {
	bounds := o.block(index)[4*i:]
	return o.block(block)[size*number(bounds) : size*number(bounds[4:])]
}

// resolve returns the symbol that a reference means, if this object lists it.
func (o object) resolve(ref []byte) (symbol int, ok bool) {
	var block int
	switch number(ref) {
	case refSelf:
		block = blockDefs
	case refShortHashed:
		block = blockShortHashedDefs
	case refHashed:
		block = blockHashedDefs
	case refNamed:
		block = blockNamedDefs
	default:
		return 0, false
	}
	return o.firstSymbol(block) + number(ref[4:]), true
}

// packageOf returns the path of the package that a reference leads into, or nil if it leads into no import.
func (o object) packageOf(ref []byte) []byte {
	if index := number(ref); 0 < index && index < refSelf {
		return o.text(o.block(blockPackages)[index*stringSize:])
	}
	return nil
}
