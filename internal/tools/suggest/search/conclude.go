package search

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// conclude shrinks what the hunts have found, as far as time allows, and chooses among the cases.
func (s *searcher) conclude(ctx context.Context, deadline time.Time) (*Result, error) {
	s.unexported = true
	cases, err := s.shrinkAll(ctx, deadline)
	if err == nil {
		err = s.findKills(ctx, cases)
	}
	if err != nil {
		return nil, err
	}
	found := &Result{Cases: s.choose(cases), Left: map[string]Obstacle{}}
	for _, h := range s.hunts {
		// That some program panicked says little once others have returned.
		if len(h.infecting) > 0 && (h.obstacle == Panics || h.obstacle == Waits) {
			h.obstacle = NoDifference
		}
		found.Left[h.ID] = h.obstacle
	}
	for _, c := range found.Cases {
		for _, kill := range c.Kills {
			delete(found.Left, kill.Target.ID)
		}
	}
	found.Bugs, err = s.confirmBugs(ctx)
	return found, err
}

// shrinkAll takes the mutants of each function in turn, since a case for one often kills the next as well.
func (s *searcher) shrinkAll(ctx context.Context, deadline time.Time) ([]*Case, error) {
	var functions [][]*hunt
	indexOf := map[*catalog.Declaration]int{}
	for _, h := range s.hunts {
		if _, known := indexOf[h.Declaration]; !known || h.Declaration == nil {
			indexOf[h.Declaration], functions = len(functions), append(functions, nil)
		}
		if h.found != nil {
			functions[indexOf[h.Declaration]] = append(functions[indexOf[h.Declaration]], h)
		}
	}
	cases := make([][]*Case, len(functions))
	group, ctx := errgroup.WithContext(ctx)
	for i, hunts := range functions {
		group.Go(func() error {
			for _, h := range hunts {
				kills, err := s.kills(ctx, h.Target, cases[i], 1)
				if err != nil {
					return err
				}
				if slices.ContainsFunc(kills, func(kill *Kill) bool { return kill != nil }) {
					continue
				}
				c, err := s.shrink(ctx, h, deadline)
				if err != nil {
					return err
				}
				cases[i] = append(cases[i], c)
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(cases...), err
}

func (s *searcher) shrink(ctx context.Context, h *hunt, deadline time.Time) (*Case, error) {
	steps := []value{h.found.Program}
	for time.Now().Before(deadline) {
		next, err := s.firstDiffering(ctx, h, s.simpler(steps[len(steps)-1]))
		if err != nil {
			return nil, err
		}
		if next == nil {
			break
		}
		steps = append(steps, *next)
	}
	// A step may have held only by chance.
	for _, program := range slices.Backward(steps[max(1, len(steps)-3):]) {
		if c, err := s.caseOf(ctx, h, program); c != nil || err != nil {
			return c, err
		}
	}
	return h.found, nil
}

// firstDiffering finds by digests which programs are worth a closer look.
func (s *searcher) firstDiffering(ctx context.Context, h *hunt, programs []value) (*value, error) {
	original, err := s.Runner.Run(ctx, "", executor.Batch{Jobs: jobsOf(programs)})
	if err != nil {
		return nil, err
	}
	var specimens []*specimen
	for i, outcome := range original.Outcomes {
		if outcome.Status == executor.Returned {
			specimens = append(specimens, &specimen{program: programs[i], digest: outcome.Digest})
		}
	}
	suspects, err := s.surprising(ctx, h, specimens)
	if err != nil {
		return nil, err
	}
	differing, err := s.differing(ctx, h, suspects)
	if len(differing) == 0 {
		return nil, err
	}
	return &differing[0], err
}

// findKills lets every mutant meet every case.
func (s *searcher) findKills(ctx context.Context, cases []*Case) error {
	const runs = 6
	kills := make([][]*Kill, len(s.hunts))
	group, ctx := errgroup.WithContext(ctx)
	for i, h := range s.hunts {
		if h.found == nil && h.obstacle < NoDifference && !h.AtStart {
			continue
		}
		group.Go(func() error {
			once, err := s.kills(ctx, h.Target, cases, 1)
			var killers []*Case
			for j, kill := range once {
				if kill != nil {
					killers = append(killers, cases[j])
				}
			}
			if err != nil {
				return err
			}
			again, err := s.kills(ctx, h.Target, killers, runs)
			for j, kill := range again {
				once[slices.Index(cases, killers[j])] = kill
			}
			kills[i] = once
			return err
		})
	}
	err := group.Wait()
	for _, ofHunt := range kills {
		for j, kill := range ofHunt {
			if kill != nil {
				cases[j].Kills = append(cases[j].Kills, *kill)
			}
		}
	}
	return err
}

// choose returns few cases that together keep every kill, and gives each mutant to one of them.
// A case that needs more than the exported API gets only the mutants that no other kills.
func (s *searcher) choose(cases []*Case) (chosen []*Case) {
	killers := map[string]int{}
	gain := func(c *Case) float64 {
		fresh := len(slices.DeleteFunc(slices.Clone(c.Kills), func(kill Kill) bool { return killers[kill.Target.ID] > 0 }))
		worth := float64(fresh) / float64(s.oddness(c.Program)+20)
		if fresh > 0 && IsExported(s.Options.Catalog, c.Program) {
			worth += float64(len(s.hunts))
		}
		return worth
	}
	count := func(c *Case, change int) {
		for _, kill := range c.Kills {
			killers[kill.Target.ID] += change
		}
	}
	for {
		best, bestGain := (*Case)(nil), 0.0
		for _, c := range cases {
			if worth := gain(c); worth > bestGain {
				best, bestGain = c, worth
			}
		}
		if best == nil {
			break
		}
		chosen = append(chosen, best)
		count(best, 1)
	}
	// Later cases may together have made an earlier one needless.
	chosen = slices.DeleteFunc(chosen, func(c *Case) bool {
		isNeeded := slices.ContainsFunc(c.Kills, func(kill Kill) bool { return killers[kill.Target.ID] == 1 })
		if !isNeeded {
			count(c, -1)
		}
		return !isNeeded
	})
	given := map[string]bool{}
	for _, c := range chosen {
		c.Kills = slices.DeleteFunc(c.Kills, func(kill Kill) bool { return given[kill.Target.ID] })
		for _, kill := range c.Kills {
			given[kill.Target.ID] = true
		}
	}
	return chosen
}
