// Package proctable reads the process table of a Unix system.
package proctable

import (
	"sync"
	"time"
)

// A Process is one entry of the table. Processes that have exited, zombies included, are left out.
type Process struct {
	PID, Parent, Group, Session int
	// Started is the start time, in a form that depends on the system. It tells the process from a later one with the same ID.
	Started  string
	Resident uint64        // in bytes
	CPU      time.Duration // on Linux, this includes the children that it has waited for
	Runnable bool          // on Linux, this covers only its first thread
}

// A Cache lets many readers share one reading of the table, which takes milliseconds.
// The zero Cache is ready for concurrent use.
type Cache struct {
	mu    sync.Mutex
	table []Process
	read  time.Time
	err   error
}

// All returns a table that is no older than maxAge, and the time at which it was read. The caller must not change it.
func (c *Cache) All(maxAge time.Duration) ([]Process, time.Time, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.read) >= maxAge {
		c.read = time.Now()
		c.table, c.err = All()
	}
	return c.table, c.read, c.err
}
