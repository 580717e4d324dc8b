// Package diff finds the lines of Go files that a change added or edited, and applies patches in memory.
package diff

import (
	"bytes"
	"maps"
	"os"
	"slices"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// Lines holds line numbers, from 1, in ascending order.
type Lines []int

// Touch reports whether one of the lines lies between first and last, inclusive.
func (l Lines) Touch(first, last int) bool {
	i, _ := slices.BinarySearch(l, first)
	return i < len(l) && l[i] <= last
}

// Changes holds the added and edited lines of non-test Go files, numbered as the files are now.
// A deleted line has no number there, so it leaves no trace.
type Changes struct {
	byRealPath map[string]Lines // The keys are real paths, because git resolves symbolic links and the go command does not.
	binary     map[string]bool  // the real paths of the files that the diff calls binary
	// [Changes.Before] applies the patches in reverse, under the first of the layouts that fits.
	patches []filePatch
	layouts []layout
}

// IsBinary reports whether the diff calls the file at the absolute path binary. It then does not say which lines have changed, so all count.
func (c *Changes) IsBinary(path string) bool { return len(c.binary) > 0 && c.binary[fspath.Real(path)] }

// In returns the changed lines of the file at the absolute path.
func (c *Changes) In(path string) Lines {
	return c.byRealPath[fspath.Real(path)]
}

// Files returns, sorted, the real paths of the files that have changed lines.
func (c *Changes) Files() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.byRealPath)), func(path string) bool { return len(c.byRealPath[path]) == 0 })
}

func newChanges(p *parser, where layout) *Changes {
	changes := &Changes{byRealPath: map[string]Lines{}, binary: map[string]bool{}, patches: p.patches, layouts: []layout{where}}
	for _, file := range p.files {
		path := fspath.Real(where.path(file.name))
		lines := changes.byRealPath[path]
		if file.binary {
			src, err := os.ReadFile(path)
			if err != nil {
				continue // An absent file has no mutants.
			}
			changes.binary[path] = true
			for i := range bytes.Count(src, []byte("\n")) + 1 {
				lines = append(lines, i+1)
			}
		}
		for _, line := range file.added {
			lines = append(lines, line.number)
		}
		slices.Sort(lines)
		changes.byRealPath[path] = slices.Compact(lines)
	}
	return changes
}
