package prune

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// maxRepeats is how many draws in a row may bring nothing new before a program counts as exhausted.
const maxRepeats = 1000

// A Drawer draws distinct sets of deletions.
type Drawer struct {
	program *Program
	dead    Set
	random  *rand.Rand
	seen    map[string]bool
}

// NewDrawer draws from the statements in dead. The draws depend on the seed and the package, and on no other package.
func (p *Program) NewDrawer(dead Set, seed uint64) *Drawer {
	return &Drawer{p, dead, rand.New(rand.NewPCG(seed, xxhash.Sum64String(p.in.ImportPath))), map[string]bool{}}
}

// Next returns a settled set that it has not returned before, or nil if it finds none.
func (d *Drawer) Next() (Set, error) {
	for range maxRepeats {
		set := d.program.Settle(d.draw())
		key := fmt.Sprint(set)
		if len(set) == 0 || d.seen[key] {
			continue
		}
		d.seen[key] = true
		if _, err := d.program.Delete(set); !errors.Is(err, ErrNotEquivalent) {
			return set, err
		}
	}
	return nil, nil
}

// draw picks a random probability, and then chooses each statement that never ran with that probability.
func (d *Drawer) draw() (set Set) {
	chance := d.random.Float64()
	// Every statement uses up a random number, even one that ran. So if a statement runs in one gomut run and not in the next,
	// the same seed still makes the same choice for all the others.
	for i := range d.program.Statements {
		isChosen := d.random.Float64() < chance
		if _, isDead := slices.BinarySearch(d.dead, i); isChosen && isDead {
			set = append(set, i)
		}
	}
	return set
}
