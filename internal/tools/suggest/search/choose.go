package search

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file picks, from the shrunk cases, the few that become tests.

// findKills runs every case with every mutant that some program has infected, and fills in [Case.Kills]. It first runs the cases
// one after another without a mutant. A case that fails there depends on what ran before it, and is given no kills.
func (s *searcher) findKills(ctx context.Context, cases []*Case) error {
	const runs = 6
	dependent, err := s.killers(ctx, Target{Mutant: &result.Mutant{}}, cases)
	if err != nil {
		return err
	}
	cases = slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return slices.Contains(dependent, c) })
	differing, differences := make([][]*Case, len(s.hunts)), make([][]*difference, len(s.hunts))
	group, ctx := errgroup.WithContext(ctx)
	for i, h := range s.hunts {
		if h.found == nil && h.obstacle < NoDifference {
			continue
		}
		group.Go(func() error {
			once, err := s.differences(ctx, h.Target, cases, 1)
			for j, c := range cases {
				if once[j] != nil {
					differing[i] = append(differing[i], c)
				}
			}
			if err == nil {
				differences[i], err = s.differences(ctx, h.Target, differing[i], runs)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, h := range s.hunts {
		for j, c := range differing[i] {
			s.noteDifference(c, h, differences[i][j])
		}
	}
	return nil
}

// An extra is a check that a case makes only if it is to kill one of some further mutants.
type extra struct {
	check executor.Observation
	kills []string // by ID
}

// needsExtra reports whether a case kills a mutant only with an extra check.
func (c *Case) needsExtra(id string) bool {
	return slices.ContainsFunc(c.extras, func(e extra) bool { return slices.Contains(e.kills, id) })
}

// checksAnother reports whether a case may already expect something else of the same thing, such as another phrase of its error.
// A row of a table has only one cell for that.
func (c *Case) checksAnother(o executor.Observation) bool {
	clashes := func(check executor.Observation) bool {
		return check.Subject == o.Subject && check.Path == o.Path && check.Aspect == o.Aspect && !isSame(check.Value, o.Value)
	}
	return slices.ContainsFunc(c.Checks, clashes) || slices.ContainsFunc(c.extras, func(e extra) bool { return clashes(e.check) })
}

// noteDifference adds a mutant to a case's kills if the case notices the difference, or would with one more check. A case that
// checks a little more is better than a second case that makes much the same call.
func (s *searcher) noteDifference(c *Case, h *hunt, d *difference) {
	const mostChecks, leeway = 4, 4
	switch {
	case d == nil:
		return
	case c.fails(d):
	case h.found == nil || c.OnlyReturns() || !s.isAbout(c.Program, h):
		return
	default:
		check, isFit := s.checkFor(c, h.Target, d)
		switch i := slices.IndexFunc(c.extras, func(e extra) bool { return has(d.in, e.check) }); {
		case i >= 0:
			c.extras[i].kills = append(c.extras[i].kills, h.ID)
		case isFit && !c.checksAnother(check) && len(c.Checks)+len(c.extras) < mostChecks && awkwardness(check) <= h.found.awkwardness+leeway:
			c.extras = append(c.extras, extra{check, []string{h.ID}})
		default:
			return
		}
	}
	at := len(c.Kills)
	if c.madeFor == h.ID {
		at = 0
	}
	c.Kills, c.differences[h.ID] = slices.Insert(c.Kills, at, h.Target), d
}

// choose picks a small set of cases that covers the kills, and assigns each mutant to one of them. If some of those prove not to be
// worth their place in their test, it picks again without them.
func (s *searcher) choose(cases []*Case) []*Case {
	if s.KeepsSlightTests {
		return joinAlike(assign(withoutNeedless(s.cover(cases))))
	}
	for cases = slices.Clone(cases); ; {
		// An odd case is judged by what it adds to the plain ones, before it can take their place.
		picked := s.cover(cases)
		unwanted := s.unwanted(picked, s.isAnAside)
		if len(unwanted) == 0 {
			picked = withoutNeedless(picked)
			unwanted = s.unwanted(picked, func(c *Case, test []*Case) bool {
				return !s.isWorthATest(test) || s.isAnAside(c, test) || s.onlyRewords(c)
			})
		}
		if len(unwanted) == 0 {
			return joinAlike(assign(picked))
		}
		cases = slices.DeleteFunc(cases, func(c *Case) bool { return slices.Contains(unwanted, c) })
	}
}

// unwanted returns the picked cases of which something holds, once each has its own kills and its place in a new test.
func (s *searcher) unwanted(picked []*Case, holds func(c *Case, test []*Case) bool) (unwanted []*Case) {
	assigned, tests := assign(picked), map[Topic][]*Case{}
	for _, c := range assigned {
		topic := TopicOf(s.Options.Catalog, c)
		tests[topic] = append(tests[topic], c)
	}
	for i, c := range assigned {
		if c.Row == nil && holds(c, tests[TopicOf(s.Options.Catalog, c)]) {
			unwanted = append(unwanted, picked[i])
		}
	}
	return unwanted
}

// A tally counts, for the ID of each mutant, the cases that kill it.
type tally map[string]int

func (t tally) add(c *Case, times int) {
	for _, kill := range c.Kills {
		t[kill.ID] += times
	}
}

// killedBy returns the kills of a case that have a given count.
func (t tally) killedBy(c *Case, count int) []Target {
	return slices.DeleteFunc(slices.Clone(c.Kills), func(kill Target) bool { return t[kill.ID] != count })
}

// cover picks cases greedily, until no other is worth reading for the mutants that are left. A case that raises doubts, is a
// makeshift, or needs more than the exported API, is picked only for mutants that no better case kills. Among equals, a row
// of an existing table comes first.
func (s *searcher) cover(cases []*Case) (chosen []*Case) {
	killers, hasTest := tally{}, map[Topic]bool{}
	gain := func(c *Case) float64 {
		fresh := killers.killedBy(c, 0)
		if !c.isWorthReading(fresh) {
			return 0
		}
		effort := 1 + float64(s.oddness(c.Program))/20
		worth := float64(len(fresh)) / (effort * effort) / float64(1+c.doubts)
		if !hasTest[TopicOf(s.Options.Catalog, c)] {
			worth *= 0.75 // One more row is less to read than one more test.
		}
		// Each bonus is greater than any worth that kills alone can give, so these qualities decide first.
		if IsExported(s.Options.Catalog, c.Program) {
			worth += 2 * float64(len(s.hunts))
		}
		if c.doubts == 0 && !c.isMakeshift() {
			worth += 2 * float64(len(s.hunts))
		}
		if c.Row != nil {
			worth += float64(len(s.hunts))
		}
		return worth
	}
	for {
		best, bestGain := (*Case)(nil), 0.0
		for _, c := range cases {
			if worth := gain(c); worth > bestGain {
				best, bestGain = c, worth
			}
		}
		if best == nil {
			return chosen
		}
		chosen, hasTest[TopicOf(s.Options.Catalog, best)] = append(chosen, best), true
		killers.add(best, 1)
	}
}

// withoutNeedless drops the picked cases whose mutants the later ones kill too.
func withoutNeedless(picked []*Case) []*Case {
	killers := tally{}
	for _, c := range picked {
		killers.add(c, 1)
	}
	return slices.DeleteFunc(slices.Clone(picked), func(c *Case) bool {
		isNeeded := c.isWorthReading(killers.killedBy(c, 1))
		if !isNeeded {
			killers.add(c, -1)
		}
		return !isNeeded
	})
}

// assign returns copies of the chosen cases among which each mutant is killed once: by the first that needs no extra check for it,
// or else by the first. Each copy makes the extra checks that its mutants need.
func assign(chosen []*Case) (assigned []*Case) {
	owners := map[string]*Case{}
	for _, c := range chosen {
		for _, kill := range c.Kills {
			if owner := owners[kill.ID]; owner == nil || owner.needsExtra(kill.ID) && !c.needsExtra(kill.ID) {
				owners[kill.ID] = c
			}
		}
	}
	for _, c := range chosen {
		copied := *c
		copied.Kills = slices.DeleteFunc(slices.Clone(c.Kills), func(kill Target) bool { return owners[kill.ID] != c })
		for _, e := range c.extras {
			if slices.ContainsFunc(e.kills, func(id string) bool { return owners[id] == c }) {
				// The last check stays the one that the case was made for, since the case is named after it.
				copied.Checks = append([]executor.Observation{e.check}, copied.Checks...)
			}
		}
		assigned = append(assigned, &copied)
	}
	return assigned
}

// joinAlike makes one case of those that run the same program, and differ only in what they check.
func joinAlike(cases []*Case) []*Case {
	firsts := map[Key]*Case{}
	return slices.DeleteFunc(cases, func(c *Case) bool {
		first := firsts[c.Key()]
		if first == nil || slices.ContainsFunc(c.Checks, func(check executor.Observation) bool {
			return !has(first.Observations, check) || first.checksAnother(check)
		}) {
			firsts[c.Key()] = c
			return false
		}
		first.Checks = slices.Concat(slices.DeleteFunc(slices.Clone(c.Checks), func(check executor.Observation) bool { return has(first.Checks, check) }), first.Checks)
		first.Kills = append(first.Kills, c.Kills...)
		return true
	})
}
