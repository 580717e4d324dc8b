package emi

import (
	"fmt"
	"slices"

	"github.com/gomut/gomut/internal/tools/emi/prune"
)

// A reducer looks for the fewest and smallest deletions that still show a difference.
type reducer struct {
	program *prune.Program
	shows   func(prune.Set) (bool, error) // reports whether a variant with these deletions shows the difference
	tried   map[string]bool               // caches the answers of shows
}

// reduce shrinks a set for as long as it still shows the difference. In the result, no single deletion can be dropped, or be
// replaced by the deletion of a statement inside it.
func reduce(program *prune.Program, set prune.Set, shows func(prune.Set) (bool, error)) (prune.Set, error) {
	r := reducer{program, shows, map[string]bool{}}
	set, err := r.drop(set)
	for n := 0; n < len(set) && err == nil; {
		var inner prune.Set
		if inner, err = r.test(slices.Concat(set[:n], program.Inside(set[n]), set[n+1:])); inner != nil {
			inner, err = r.drop(inner)
		}
		if inner != nil && len(inner) <= len(set) {
			set, n = inner, 0
		} else {
			n++
		}
	}
	return set, err
}

// drop tries to leave out chunks of the set, first halves and then ever smaller chunks, as delta debugging does.
func (r reducer) drop(set prune.Set) (prune.Set, error) {
	for size := (len(set) + 1) / 2; len(set) > 1; {
		before := len(set)
		for at := 0; at < len(set); {
			smaller, err := r.test(slices.Concat(set[:at], set[min(at+size, len(set)):]))
			if err != nil {
				return nil, err
			}
			if smaller != nil {
				set = smaller
			} else {
				at += size
			}
		}
		if size == 1 && len(set) == before {
			break
		}
		size = (min(size, len(set)) + 1) / 2
	}
	return set, nil
}

// test returns the settled set if it shows the difference, and otherwise nil.
func (r reducer) test(set prune.Set) (prune.Set, error) {
	set = r.program.Settle(set)
	if len(set) == 0 {
		return nil, nil
	}
	key := fmt.Sprint(set)
	if _, known := r.tried[key]; !known {
		shows, err := r.shows(set)
		if err != nil {
			return nil, err
		}
		r.tried[key] = shows
	}
	if !r.tried[key] {
		return nil, nil
	}
	return set, nil
}
