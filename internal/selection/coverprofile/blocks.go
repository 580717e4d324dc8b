package coverprofile

import "slices"

// A block is the bytes [start, end) of a file.
type block struct {
	start, end int
	ran        bool
}

type coveredFile struct {
	code   []int // see source.code
	blocks []block
}

// neverRan reports whether the code in the bytes [start, end) begins in a block that never ran and
// overlaps none that did. Gaps after that beginning, such as case labels, cannot be reached without it.
func (f *coveredFile) neverRan(start, end int) bool {
	// Whether a block takes in the braces and comments before its code depends on the Go version.
	if i, _ := slices.BinarySearch(f.code, start); i < len(f.code) && f.code[i] < end {
		start = f.code[i]
	} else {
		// An insertion between two blocks may belong to either.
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
