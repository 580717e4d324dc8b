package equivalence

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"slices"
)

// These are the kinds of auxiliary symbol that hold source positions, and so are left out of the hash, wholly or in part. All
// other kinds are compared, such as stack maps, and the tables from which the runtime makes the message of a failed bounds check.
const (
	auxFuncInfo    = 1
	auxDwarfInfo   = 3 // -dwarf=false leaves some of these
	auxDwarfLoc    = 4
	auxDwarfRanges = 5
	auxDwarfLines  = 6
	auxFiles       = 8
	auxLines       = 9
)

// A hasher walks the graph of an object's symbols, and hashes what it finds. It numbers the symbols in the order in which it
// meets them. Their indexes in the file would not do, as those shift when the tables of source positions differ.
type hasher struct {
	object
	sum hash.Hash
	met map[int]int // by index in the file, the number of each symbol that has been visited
}

// hashObject hashes every named symbol that the object defines, and all the symbols that those refer to.
func hashObject(archive []byte) (sum [sha256.Size]byte, err error) {
	defer func() {
		if cause := recover(); cause != nil { // An offset in the file was out of range.
			err = fmt.Errorf("%w (%v)", errFormat, cause)
		}
	}()
	o, err := openObject(archive)
	if err != nil {
		return sum, err
	}
	name := func(i int) []byte {
		name, _ := o.symbol(i)
		return name
	}
	var roots []int
	for _, block := range []int{blockDefs, blockNamedDefs} {
		for i := o.firstSymbol(block); i < o.firstSymbol(block+1); i++ {
			if len(name(i)) > 0 {
				roots = append(roots, i)
			}
		}
	}
	slices.SortStableFunc(roots, func(a, b int) int { return bytes.Compare(name(a), name(b)) })
	h := hasher{o, sha256.New(), map[int]int{}}
	for _, root := range roots {
		h.visit(root)
	}
	return [sha256.Size]byte(h.sum.Sum(nil)), nil
}

// write adds fields to the hash. It adds a tag and each field's length too, so that no two different graphs give the same bytes.
func (h hasher) write(tag byte, fields ...[]byte) {
	h.sum.Write([]byte{tag})
	for _, field := range fields {
		h.sum.Write(binary.AppendUvarint(nil, uint64(len(field))))
		h.sum.Write(field)
	}
}

// visit hashes a symbol: by its number if it has been met before, by its name and attributes if another object defines it, and
// otherwise with its data and all that it refers to.
func (h hasher) visit(i int) {
	if n, ok := h.met[i]; ok {
		h.write('m', binary.AppendUvarint(nil, uint64(n)))
		return
	}
	h.met[i] = len(h.met)
	name, attributes := h.symbol(i)
	if i >= h.firstSymbol(blockNamedRefs) {
		h.write('n', name, attributes)
		return
	}
	h.write('{', name, attributes, h.data(i))
	for reloc := range slices.Chunk(h.relocs(i), relocSize) {
		h.write('r', reloc[:relocSize-refSize])
		h.follow(reloc[relocSize-refSize:])
	}
	for aux := range slices.Chunk(h.aux(i), auxSize) {
		switch kind, ref := aux[0], aux[1:]; kind {
		case auxDwarfInfo, auxDwarfLoc, auxDwarfRanges, auxDwarfLines, auxFiles, auxLines:
		case auxFuncInfo:
			info, _ := h.resolve(ref)
			h.funcInfo(h.data(info))
		default:
			h.write('a', aux[:1])
			h.follow(ref)
		}
	}
	h.write('}')
}

// follow hashes what a reference leads to: a symbol that this object lists, a symbol of an imported package, or a builtin of the
// runtime. An import is hashed by its path, since its index depends on the order of use.
func (h hasher) follow(ref []byte) {
	if i, ok := h.resolve(ref); ok {
		h.visit(i)
	} else if path := h.packageOf(ref); path != nil {
		h.write('p', path, ref[4:])
	} else {
		h.write('b', ref)
	}
}

// funcInfo hashes a function's frame, and the calls inlined into it, whose names runtime.Caller can see. It leaves out their
// files and lines.
func (h hasher) funcInfo(info []byte) {
	// The layout is that of goobj.FuncInfo: the frame's sizes and flags, the first line, a counted list of files, and a counted
	// list of inlined calls. Numbers take four bytes.
	const frameEnd, filesAt, callSize = 12, 16, 24
	h.write('f', info[:frameEnd])
	calls := info[filesAt+4+4*number(info[filesAt:])+4:]
	for call := range slices.Chunk(calls, callSize) {
		parent, callee, pc := call[:4], call[12:20], call[20:]
		h.write('i', parent, pc)
		h.follow(callee)
	}
}
