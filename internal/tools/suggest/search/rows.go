package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/tables"
)

// asRows returns a copy of each case for each table of the package's tests that could hold it. A table checks only some things, so
// the copy kills only the mutants that change one of those.
func (s *searcher) asRows(ctx context.Context, cases []*Case) ([]*Case, error) {
	// Each table costs a process or two for each case. Where that takes too long, the remaining cases do without.
	const patience = 10 * time.Second
	began := time.Now()
	copies := make([][]*Case, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Workers)
	for i, c := range cases {
		if len(c.Kills) == 0 || c.OnlyReturns() || c.isUnusual {
			continue
		}
		group.Go(func() error {
			candidate := s.candidate(ctx, c)
			for _, table := range s.Tables {
				if time.Since(began) > patience {
					break
				}
				row, err := table.Fit(candidate)
				if err != nil {
					return err
				}
				if row != nil {
					copies[i] = append(copies[i], c.asRow(row))
				}
			}
			// Of tables that kill as much, the first is chosen. It should take all inputs, and be in a test named for the function.
			slices.SortStableFunc(copies[i], func(a, b *Case) int {
				return cmp.Or(a.Row.Fixed-b.Row.Fixed, strings.Count(b.Row.Test, candidate.Names[0])-strings.Count(a.Row.Test, candidate.Names[0]))
			})
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(copies...), err
}

func (s *searcher) candidate(ctx context.Context, c *Case) tables.Candidate {
	return tables.Candidate{
		Catalog: s.Options.Catalog, Program: c.Program, ErrorSubject: ErrorSubject(s.Options.Catalog, c.Program),
		Observations: slices.SortedStableFunc(slices.Values(c.Observations), func(a, b executor.Observation) int { return awkwardness(a) - awkwardness(b) }),
		Names:        append([]string{s.subjectOf(c).Syntax.Name.Name}, c.Program.Switches()...),
		Run: func(programs []value) ([]executor.Outcome, error) {
			var batch executor.Batch
			for _, program := range programs {
				batch.Jobs = append(batch.Jobs, executor.Job{Program: program, Detail: true})
			}
			run, err := s.runInDetail(ctx, "", batch)
			return run.Outcomes, err
		},
	}
}

func (c *Case) asRow(row *tables.Row) *Case {
	copied := *c
	copied.Row = row
	copied.Kills = slices.DeleteFunc(slices.Clone(c.Kills), func(kill Target) bool {
		changed := c.differences[kill.ID].in
		return len(changed) > 0 && !slices.ContainsFunc(changed, row.Notices)
	})
	return &copied
}
