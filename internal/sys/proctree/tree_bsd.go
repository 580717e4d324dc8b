//go:build unix && !linux

package proctree

import (
	"syscall"
	"time"
)

const (
	maxrssUnit = 1 // macOS counts bytes; where a system counts KiB, the samples decide the peak
	// tableAge is how old a reading of the process table may be. Each one starts a program here.
	tableAge = 100 * time.Millisecond
)

func endWithParent(*syscall.SysProcAttr) {}

// refresh brings the members up to date.
func (t *Tree) refresh(_ Depth, maxAge time.Duration) (Sample, error) {
	table, read, err := t.options.Table.All(maxAge)
	if err != nil || !read.After(t.began) {
		return Sample{Taken: t.began, Runnable: true}, err
	}
	t.members = t.pick(table)
	return Sample{Taken: read}, nil
}
