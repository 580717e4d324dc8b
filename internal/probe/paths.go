package probe

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// Paths names the tests whose marks, in a trial of some plan, are not those that they leave in the whole suite.
// What such a test does depends on the tests before it.
type Paths struct {
	Other []string // left a mark that they do not leave there
	Fewer []string // did not leave one that they do
}

// ComparePaths compares a traced run with the profile. Sites that vary by chance are left out.
func (p *Profile) ComparePaths(run *trial.Outcome) (paths Paths) {
	t := readTrace(run)
	marks := make([][]uint64, len(t.tests))
	beyondSuite := make([]bool, len(t.tests))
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

// markOf packs a site and its marks into a number that means the same in every build. Of two for one site,
// the one that says "infected" is the greater.
func markOf(id string, marks wire.Marks) uint64 { return xxhash.Sum64String(id)<<2 | uint64(marks) }

func siteOf(mark uint64) uint64 { return mark >> 2 }

// strongest sorts marks, and keeps for each site the one that says most.
func strongest(marks []uint64) []uint64 {
	slices.Sort(marks)
	slices.Reverse(marks)
	marks = slices.Clone(slices.CompactFunc(marks, func(a, b uint64) bool { return siteOf(a) == siteOf(b) }))
	slices.Reverse(marks)
	return marks
}

// includes reports whether sorted marks hold one for the same site that says at least as much as mark.
func includes(marks []uint64, mark uint64) bool {
	i, _ := slices.BinarySearch(marks, mark)
	return i < len(marks) && siteOf(marks[i]) == siteOf(mark)
}
