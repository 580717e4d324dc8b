package live

import "github.com/gomut/gomut/internal/wire"

// This file joins a copy of package live, so that one process can stand for many.

const Reached, Infected = wire.Reached, wire.Infected

var (
	shared   = new(wire.Block)
	register func()
)

// Capture takes the place of Register.
func Capture(pkg, table string, sites []Site, owners Owners, hot []Switch) bool {
	register = func() {
		clear(sites)
		clear(hot)
		Register(pkg, table, sites, owners, hot)
	}
	return true
}

// Restart puts the package in the state in which a new process would find it.
func Restart(id string, probe bool) []wire.Cell {
	mutant, block, probed, numSites = id, nil, nil, 0
	if probe {
		block = shared
		clear(block.Cells[:block.Sites])
		block.Probe = true
	}
	register()
	return shared.Cells[:]
}
