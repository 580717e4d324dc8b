package project

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/cores"
	"github.com/gomut/gomut/schemata"
)

// An Analysis is the mutants of one package, and the number of its generated files, which were left out.
type Analysis struct {
	Mutants        []result.Mutant
	GeneratedFiles int
	// IgnoreComments says what each comment hides. That may include mutants of operators that were not asked for.
	IgnoreComments []schemata.IgnoreComment
	// Input reads the package again, without running the go command.
	Input func() (schemata.Input, error)
}

// Mutants finds the mutants of each of pkgs, and returns the analyses in the same order. Read must come from [Project.Inputs]
// for the same packages.
func (p *Project) Mutants(ctx context.Context, pkgs []*Package, read Reader, operators []schemata.Operator, loggingCalls []string) ([]Analysis, error) {
	found := make([]Analysis, len(pkgs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cores.Count())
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
			comments, err := ignoreComments(analyzed, in)
			if err != nil {
				return err
			}
			mutants, err := analyzed.Mutants(p.Source)
			found[i] = Analysis{
				Mutants: pkg.describe(mutants), GeneratedFiles: len(analyzed.GeneratedFiles()), IgnoreComments: comments,
				Input: func() (schemata.Input, error) { return read(pkg) },
			}
			return err
		})
	}
	return found, group.Wait()
}

// ignoreComments returns a package's //gomut:ignore comments. A comment that seems to hide nothing, or to name an unknown
// mutant, may be meant for an operator that this run does not use. In that rare case the package is analysed again with all
// operators, so that the comment is not mistaken for a stale one.
func ignoreComments(analyzed *schemata.Package, in schemata.Input) ([]schemata.IgnoreComment, error) {
	comments := analyzed.IgnoreComments()
	seemsStale := func(c schemata.IgnoreComment) bool { return len(c.Unknown) > 0 || len(c.Named)+len(c.Covered) == 0 }
	if !slices.ContainsFunc(comments, seemsStale) {
		return comments, nil
	}
	in.Operators = nil
	for _, op := range schemata.Operators() {
		in.Operators = append(in.Operators, op.Name)
	}
	analyzed, err := schemata.Analyze(in)
	if err != nil {
		return nil, err
	}
	return analyzed.IgnoreComments(), nil
}

// describe converts the mutants that package schemata has found to the form that the rest of gomut uses.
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
