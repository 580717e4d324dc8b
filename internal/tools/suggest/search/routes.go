package search

import (
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/wire"
)

// A route is the set of marks that a program leaves in one function. Programs that take the same route tend to fare alike with each
// of that function's mutants, and most programs take one of a few. So those that take a rare one are worth more, both to try and to
// vary.

// A routeLog counts how often each route has been taken.
type routeLog struct {
	functionOf map[uint32]uint32 // by cell, the least cell of its function; only for functions that have a target
	counts     map[route]int
}

// A route is counted apart for each number of doubts, since a program with fewer makes the better test.
type route struct {
	function uint32
	marks    uint64 // a hash
	doubts   int
}

func newRouteLog(targets []Target) routeLog {
	log := routeLog{map[uint32]uint32{}, map[route]int{}}
	for _, target := range targets {
		cells := append([]uint32{target.Cell}, target.Near...)
		function := slices.Min(cells)
		for _, cell := range cells {
			log.functionOf[cell] = function
		}
	}
	return log
}

// note counts the routes of a program that could become a test. The function that it returns reports whether it has taken a route
// through a cell's function that is still rare.
func (l routeLog) note(program *specimen, outcome executor.Outcome) (isRare func(cell uint32) bool) {
	const rare, prime = 2, 1099511628211 // The prime is that of the hash FNV.
	if outcome.Status != executor.Returned || !program.isSensible {
		return func(uint32) bool { return false }
	}
	hashes := map[uint32]uint64{}
	for cell, marks := range wire.MarkedCells(outcome.Marks) {
		if function, isLogged := l.functionOf[cell]; isLogged {
			hashes[function] = (hashes[function] ^ (uint64(cell)<<2 | uint64(marks))) * prime
		}
	}
	isRareIn := map[uint32]bool{}
	for function, hash := range hashes {
		taken := route{function, hash, program.doubts}
		l.counts[taken]++
		isRareIn[function] = l.counts[taken] <= rare
	}
	return func(cell uint32) bool { return isRareIn[l.functionOf[cell]] }
}
