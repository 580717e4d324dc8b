// Package proctree treats a process and all that it starts as one unit, which is measured and ended together. A [Tree] keeps
// track of the processes, and [Run] uses a Tree to hold a command to limits on time and memory.
package proctree

import (
	"time"

	"github.com/gomut/gomut/internal/sys/proctable"
)

// Options say how to start a [Tree].
type Options struct {
	// Session gives the tree a Unix session of its own. Without that it gets a process group.
	Session bool
	// Group, unless it is zero, is a Unix process group to join, which must hold no other live process.
	Group int
	// Memory, unless it is zero, is the most that Windows lets the tree commit.
	Memory uint64
	// Table lets trees that are sampled at the same time share one reading of the process table. It may be nil.
	Table *proctable.Cache
}

// A Depth says how thoroughly to search for a tree's processes. It matters only on Linux, as other systems offer just one way.
type Depth int

// The depths, from the cheapest.
const (
	Known       Depth = iota // read the processes that are known already
	Descendants              // also read their threads, which name their children
	Orphans                  // also search the whole process table for those that have lost their parent
)

// A Sample is the state of a tree at one time.
type Sample struct {
	Taken     time.Time
	CPU       time.Duration // since the tree started
	Memory    uint64        // in bytes; on Windows, the peak
	Processes int
	// Runnable says that a thread is running or ready to run. Starved is the longest that any thread has waited for a
	// processor, on systems that report it. On Linux both need at least the depth Descendants.
	Runnable bool
	Starved  time.Duration
}
