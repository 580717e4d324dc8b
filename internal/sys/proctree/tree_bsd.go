//go:build unix && !linux

package proctree

import (
	"syscall"
	"time"
)

const (
	// maxrssUnit is the size in bytes of the unit of Rusage.Maxrss on macOS. On the BSDs, which count KiB, the figure comes out
	// too small, and the peak of the samples is used instead.
	maxrssUnit = 1
	// tableAge is how old a reading of the process table may be. Each reading runs ps, which is slow.
	tableAge = 100 * time.Millisecond
)

func endWithParent(*syscall.SysProcAttr) {}

// refresh brings the members up to date. If the table is older than the tree, it says nothing about the tree, which is then
// reported as runnable.
func (t *Tree) refresh(_ Depth, maxAge time.Duration) (Sample, error) {
	table, read, err := t.options.Table.All(maxAge)
	if err != nil || !read.After(t.began) {
		return Sample{Taken: t.began, Runnable: true}, err
	}
	t.members = t.pick(table)
	return Sample{Taken: read}, nil
}
