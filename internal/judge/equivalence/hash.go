package equivalence

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"slices"
)

// The kinds of auxiliary symbol that hold positions. All others are compared: stack maps, for one,
// and the tables from which the runtime words a failed bounds check.
const (
	auxFuncInfo    = 1
	auxDwarfInfo   = 3 // -dwarf=false leaves some of these
	auxDwarfLoc    = 4
	auxDwarfRanges = 5
	auxDwarfLines  = 6
	auxFiles       = 8
	auxLines       = 9
)

// A hasher walks the graph of symbols. It numbers them as it meets them, since their places in the file shift with
// the tables of positions.
type hasher struct {
	object
	sum hash.Hash
	met map[int]int
}

// hashObject sums up every symbol that another package could name, and all that those lead to.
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

// write takes a tag and lengths too, so that no two graphs give the same bytes.
func (h hasher) write(tag byte, fields ...[]byte) {
	h.sum.Write([]byte{tag})
	for _, field := range fields {
		h.sum.Write(binary.AppendUvarint(nil, uint64(len(field))))
		h.sum.Write(field)
	}
}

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

func (h hasher) follow(ref []byte) {
	if i, ok := h.resolve(ref); ok {
		h.visit(i)
	} else if path := h.packageOf(ref); path != nil {
		h.write('p', path, ref[4:])
	} else {
		h.write('b', ref)
	}
}

// funcInfo takes a function's frame and the calls inlined into it, whose names runtime.Caller can see,
// and leaves out their files and lines.
func (h hasher) funcInfo(info []byte) {
	const frameEnd, filesAt, callSize = 12, 16, 24
	h.write('f', info[:frameEnd])
	calls := info[filesAt+4+4*number(info[filesAt:])+4:]
	for call := range slices.Chunk(calls, callSize) {
		parent, callee, pc := call[:4], call[12:20], call[20:]
		h.write('i', parent, pc)
		h.follow(callee)
	}
}
