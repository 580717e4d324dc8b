package coverprofile

import "slices"

// A block is the bytes [start, end) of a file, for which the cover profile has one counter.
type block struct {
	start, end int
	ran        bool
}

type coveredFile struct {
	code   []int // the offsets at which tokens start; see source.code
	blocks []block
}

// neverRan reports whether the code in the bytes [start, end) begins in a block that never ran, and overlaps no block that did.
// Later parts of the range may lie in no block, as case labels do, but control can only get to them through that beginning.
func (f *coveredFile) neverRan(start, end int) bool {
	// The range is made to start at its first token of code, because it depends on the Go version whether a block includes the
	// braces and comments before its code.
	if i, _ := slices.BinarySearch(f.code, start); i < len(f.code) && f.code[i] < end {
		start = f.code[i]
	} else {
		// The range holds no token, as for an insertion. Between two blocks it may belong to either, so it is widened to touch
		// both.
		start, end = start-1, end+1
	}
	begins := false
	for _, b := range f.blocks {
		if b.ran && b.start < end && start < b.end {
			return false
		}
		begins = begins || b.start <= start && start < b.end
	}
	return begins
}
