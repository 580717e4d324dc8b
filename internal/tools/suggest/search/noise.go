package search

import (
	"slices"
	"sync"
)

// noise finds the functions whose results vary by chance. A program that calls one seems to differ with every mutant,
// and so would crowd out those that really do.
type noise struct {
	mu       sync.Mutex
	alarms   map[int]int  // by function: the programs with it that have only seemed to differ
	isSteady map[int]bool // some program with it has given the same digest twice
}

func (n *noise) note(program value, isSteady bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, f := range functionsOf(program) {
		if isSteady {
			n.isSteady[f] = true
		} else {
			n.alarms[f]++
		}
	}
}

func (n *noise) isIn(program value) bool {
	const forgiven = 20
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.ContainsFunc(functionsOf(program), func(f int) bool { return n.alarms[f] > forgiven && !n.isSteady[f] })
}
