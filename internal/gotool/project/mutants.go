package project

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/schemata"
)

// An Analysis is the mutants of one package, and the number of its generated files, which were left out.
type Analysis struct {
	Mutants        []result.Mutant
	GeneratedFiles int
}

// Mutants returns the analysis of each of pkgs.
func (p *Project) Mutants(ctx context.Context, pkgs []*Package, operators []schemata.Operator, loggingCalls []string) ([]Analysis, error) {
	read, err := p.Inputs(ctx, pkgs)
	if err != nil {
		return nil, err
	}
	found := make([]Analysis, len(pkgs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pkg := range pkgs {
		group.Go(func() error {
			in, err := read(pkg)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			in.Operators, in.LoggingCalls = operators, loggingCalls
			analyzed, err := schemata.Analyze(in)
			if errors.Is(err, schemata.ErrDoesNotCompile) {
				return DoesNotBuild(err)
			} else if err != nil {
				return fault.Usage(result.CodeBadIgnoreComment, "%w", err)
			}
			mutants, err := analyzed.Mutants(p.Source)
			found[i] = Analysis{pkg.describe(mutants), len(analyzed.GeneratedFiles())}
			return err
		})
	}
	return found, group.Wait()
}

func (pkg *Package) describe(mutants []schemata.Mutant) []result.Mutant {
	described := make([]result.Mutant, len(mutants))
	var file, rel string
	for i, m := range mutants {
		if m.File != file {
			file, rel = m.File, pkg.Rel(m.File)
		}
		described[i] = result.Mutant{
			ID: m.ID, Module: pkg.Module.Path, Package: pkg.Path, File: rel, Function: m.Function,
			Line: m.Patch.Line, Column: m.Patch.Column, Start: m.Patch.Start, End: m.Patch.End,
			Original: m.Patch.Original, Replacement: m.Patch.Replacement,
			Plain:    result.Edit{Start: m.Plain.Start, End: m.Plain.End, Line: m.Plain.Line, EndLine: m.Plain.EndLine, Text: m.Plain.Replacement},
			Operator: string(m.Operator), Description: m.Description, DiffersWhen: m.DiffersWhen,
		}
		if m.Ignored != "" {
			described[i].Status, described[i].Reason = result.Ignored, result.Reason(m.Ignored)
		}
	}
	return described
}
