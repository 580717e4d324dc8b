package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// A court is all that is needed to judge some dockets.
type court struct {
	pool    *trial.Pool
	judge   *judge.Judge
	cases   []listedCase
	isStale bool // the binaries may not be those of the sources that were hashed
}

type listedCase struct {
	judge.Case
	docket *docket
}

func (s *Session) builder() (*build.Builder, error) {
	id, err := s.buildID()
	return &build.Builder{Project: s.Project, Self: s.self, BuildID: id, Dir: s.sandbox.Dir}, err
}

// convene builds and probes the suites that the dockets need, and no others.
func (s *Session) convene(ctx context.Context, dockets []*docket) (*court, error) {
	needed, marks, mutants := map[*project.Suite]bool{}, map[string]wrapflag.Instruction{}, map[string][]*result.Mutant{}
	for _, d := range dockets {
		for _, suite := range d.judges {
			needed[suite] = true
		}
		marks[d.pkg.Path], mutants[d.pkg.Path] = s.markFor(d), d.pending
	}
	suites := slices.DeleteFunc(slices.Clone(s.Project.Suites), func(suite *project.Suite) bool { return !needed[suite] })
	builder, err := s.builder()
	if err != nil {
		return nil, err
	}
	var binaries map[*project.Suite]string
	if !s.options.Rebuild {
		s.progress.Phase("build")
		if binaries, err = builder.Schemata(ctx, suites, marks); err != nil {
			return nil, err
		}
	}

	s.progress.Phase("probe")
	o := s.options
	c := &court{judge: &judge.Judge{Builder: builder, Overlay: s.Project.Go.Flags.Overlay, Quick: o.Quick, Timeout: o.Timeout, Memory: o.Memory}}
	if c.pool, err = trial.NewPool(s.sandbox, s.Project, suites, s.workers(), o.AllowWrite); err != nil {
		return nil, err
	}
	prober := &probe.Prober{
		Project: s.Project, Builder: builder, Pool: c.pool, Layout: c.pool.Layout,
		Mutants: mutants, Memory: o.Memory, EachAlone: o.Quick, Notify: s.notify,
	}
	probed, err := prober.Run(ctx, suites, binaries)
	if err != nil {
		return nil, errors.Join(err, c.pool.Close())
	}
	if c.isStale = s.cache.SourcesChanged(suites); c.isStale {
		s.notify(result.CodeSourceChanged, "a source file was saved while gomut was building, so these verdicts are not stored")
	}
	s.warn(dockets, probed)
	c.cases = s.listCases(dockets, probed)
	return c, nil
}

// markFor asks the wrapper for only the mutants at hand where they are few, which builds nearly as fast as plain code.
func (s *Session) markFor(d *docket) wrapflag.Instruction {
	const few = 100
	m := wrapflag.Instruction{Operators: cmp.Or(s.options.Operators, "default")}
	if o := s.options.Selection; len(d.pending) <= few && (len(o.IDs) > 0 || o.Diff != "" || o.DiffFile != "") {
		for _, mutant := range d.pending {
			m.Only += mutant.ID[wire.PackageHashLen:]
		}
	}
	return m
}

func (s *Session) listCases(dockets []*docket, probed []*probe.Suite) (cases []listedCase) {
	bySuite := map[*project.Suite]*probe.Suite{}
	for _, suite := range probed {
		bySuite[suite.Suite] = suite
	}
	for _, d := range dockets {
		c := judge.Case{Package: d.pkg, InProgram: s.Project.InProgram(d.pkg)}
		for _, suite := range d.judges {
			c.Suites = append(c.Suites, bySuite[suite])
		}
		for _, m := range d.pending {
			c.Mutant, c.LastKiller = m, d.lastKillers[m.ID]
			cases = append(cases, listedCase{c, d})
		}
	}
	// The hashes scatter the cases, so a run that is cut short has judged an even spread of the code.
	slices.SortFunc(cases, func(a, b listedCase) int {
		return strings.Compare(a.Mutant.ID[wire.IDLen-6:], b.Mutant.ID[wire.IDLen-6:])
	})
	return cases
}
