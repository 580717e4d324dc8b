// Package proctable reads the process table of a Unix system.
package proctable

import "time"

// A Process is one that has not exited.
type Process struct {
	PID, Parent, Group, Session int
	// Started tells it from a later process that is given the same id.
	Started  string
	Resident uint64        // bytes
	CPU      time.Duration // on Linux, with that of the children it has waited for
}
