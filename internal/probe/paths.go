package probe

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// Paths names the tests that take other paths through the code in a trial of some plan than in a run of the whole suite, as their
// marks show. What such a test does depends on the tests before it. For example, it fills a cache when it runs first, and finds
// the cache full in the whole suite.
type Paths struct {
	Other []string // the tests that left a mark which they do not leave in the whole suite
	Fewer []string // the tests that did not leave a mark which they do leave there
}

// ComparePaths compares a traced run with the profile. Sites that vary by chance are left out.
func (p *Profile) ComparePaths(run *trial.Outcome) (paths Paths) {
	t := readTrace(run)
	marks := make([][]uint64, len(t.tests))
	beyondSuite := make([]bool, len(t.tests)) // whether the test left a mark that no test leaves in the whole suite
	for _, s := range t.stretches {
		for id, left := range t.sites(s) {
			if site := p.Sites[id]; s.test != noTest && !site.Varies {
				marks[s.test] = append(marks[s.test], markOf(id, left))
				beyondSuite[s.test] = beyondSuite[s.test] || left&^site.Marks != 0
			}
		}
	}
	varying := map[uint64]bool{}
	for id, site := range p.Sites {
		if site.Varies {
			varying[siteOf(markOf(id, 0))] = true
		}
	}
	for i, test := range t.tests {
		index := p.Index(test.Name)
		if index < 0 || beyondSuite[i] {
			paths.Other = append(paths.Other, test.Name)
		} else if usual := p.Tests[index]; !usual.Parallel { // A parallel test's marks cannot be told from those of the others.
			now := strongest(marks[i])
			if slices.ContainsFunc(now, func(mark uint64) bool { return !includes(usual.Marks, mark) }) {
				paths.Other = append(paths.Other, test.Name)
			}
			if slices.ContainsFunc(usual.Marks, func(mark uint64) bool { return !varying[siteOf(mark)] && !includes(now, mark) }) {
				paths.Fewer = append(paths.Fewer, test.Name)
			}
		}
	}
	return paths
}

// markOf packs a mutant's ID and its marks into one number: a hash of the ID, with the marks in the two lowest bits. Unlike a
// cell's index, the number means the same in every build. In a sorted list, the numbers for one site lie together, with
// "infected" after "reached".
func markOf(id string, marks wire.Marks) uint64 { return xxhash.Sum64String(id)<<2 | uint64(marks) }

// siteOf returns the part of a packed mark that identifies the site.
func siteOf(mark uint64) uint64 { return mark >> 2 }

// strongest sorts packed marks, and keeps one for each site: "infected" if there is such a mark, and else "reached".
func strongest(marks []uint64) []uint64 {
	slices.Sort(marks)
	slices.Reverse(marks)
	marks = slices.Clone(slices.CompactFunc(marks, func(a, b uint64) bool { return siteOf(a) == siteOf(b) }))
	slices.Reverse(marks)
	return marks
}

// includes reports whether the sorted marks hold mark, or a stronger mark for the same site.
func includes(marks []uint64, mark uint64) bool {
	i, _ := slices.BinarySearch(marks, mark)
	return i < len(marks) && siteOf(marks[i]) == siteOf(mark)
}
