package source

import (
	"bytes"
	"fmt"
	"os"
	"sort"
	"unicode/utf16"

	"github.com/gomut/gomut/internal/result"
)

// BOM is the byte order mark, which a Go file may start with and no editor shows.
const BOM = "\ufeff"

// A File is a source file, read when it is first needed.
type File struct {
	// Path is for terminals: relative to the working directory if it lies below, else absolute.
	Path string
	// RepoPath is for CI: relative to the git root, with forward slashes, and unique in its Tree.
	// For a file outside the repository it is relative to the module.
	RepoPath string

	abs        string
	content    []byte
	lineStarts []int // nil until the file is read
}

// Content returns the file's bytes, or nil if it cannot be read.
func (f *File) Content() []byte {
	if f.lineStarts == nil {
		f.content, _ = os.ReadFile(f.abs) // A report is still of use without the source.
		f.lineStarts = []int{0}
		for i, c := range f.content {
			if c == '\n' {
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	}
	return f.content
}

// Holds reports whether the file still has m's original text in its place.
func (f *File) Holds(m *result.Mutant) bool {
	src := f.Content()
	return src != nil && m.Matches(src) && f.lineAt(m.Start) == m.Line
}

// Check returns an error that says why the file does not hold m, or nil if it does.
func (f *File) Check(m *result.Mutant) error {
	switch {
	case f.Content() == nil:
		return fmt.Errorf("%s cannot be read", f.Path)
	case !f.Holds(m):
		return fmt.Errorf("%s has changed since the run", f.Path)
	}
	return nil
}

// lineAt returns the number, from 1, of the line that holds a byte offset. The file must have been read.
func (f *File) lineAt(offset int) int { return sort.SearchInts(f.lineStarts, offset+1) }

// lineStart returns the offset of a line, clamped to the file.
func (f *File) lineStart(line int) int {
	if line > len(f.lineStarts) {
		return len(f.content)
	}
	return f.lineStarts[max(line, 1)-1]
}

// A Point is a place in a file. Both fields count from 1, the column in UTF-16 units, as browsers and editors do.
type Point struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Span returns where the edit that reports show, m.Plain, starts and ends. The file must hold m.
func (f *File) Span(m *result.Mutant) (start, end Point) {
	return f.point(m.Plain.Start), f.point(m.Plain.End)
}

func (f *File) point(offset int) Point {
	src := f.Content()
	line := f.lineAt(offset)
	before := src[f.lineStart(line):offset]
	if line == 1 {
		before = bytes.TrimPrefix(before, []byte(BOM))
	}
	return Point{line, UTF16Len(string(before)) + 1}
}

// UTF16Len returns the length of text as JavaScript counts it.
func UTF16Len(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}
