package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/schemata"
)

func describe(m schemata.Mutant) string {
	return fmt.Sprintf("%s:%d:%d %s: %s", m.File, m.Plain.Line, m.Plain.Column, m.Operator, m.Description)
}

// findDuplicates reports mutants that share an ID, make the same change, or make none.
func findDuplicates(mutants []schemata.Mutant) tally {
	type change struct {
		file, text string
		start, end int
	}
	t := tally{distinct: len(mutants)}
	seen := map[any]schemata.Mutant{}
	for _, m := range mutants {
		if m.Patch.Original == m.Patch.Replacement {
			t.fault("%s changes nothing", describe(m))
		}
		for _, key := range []any{m.ID, change{m.File, m.Patch.Replacement, m.Patch.Start, m.Patch.End}} {
			if twin, ok := seen[key]; ok {
				t.fault("%s has the patch or the ID of %s", describe(m), describe(twin))
			}
			seen[key] = m
		}
	}
	return t
}

// sample picks up to n mutants of each operator, so that rare operators are checked too. It leaves out the operator "constant",
// whose patches need not compile.
func sample(mutants []schemata.Mutant, n int, seed uint64) []schemata.Mutant {
	rank := func(m schemata.Mutant) uint64 { return xxhash.Sum64String(fmt.Sprint(seed, m.ID)) }
	ranks := map[string]uint64{}
	for _, m := range mutants {
		ranks[m.ID] = rank(m)
	}
	shuffled := slices.SortedFunc(slices.Values(mutants), func(a, b schemata.Mutant) int { return cmp.Compare(ranks[a.ID], ranks[b.ID]) })
	taken := map[schemata.Operator]int{}
	return slices.DeleteFunc(shuffled, func(m schemata.Mutant) bool {
		taken[m.Operator]++
		return m.Operator == "constant" || taken[m.Operator] > n
	})
}

// checkPatches type-checks the package with each patch in turn. Those to cgo files, which would need cgo, are passed over.
func checkPatches(in schemata.Input, mutants []schemata.Mutant) (t tally) {
	fset := token.NewFileSet()
	var skeletons []*ast.File
	for _, src := range in.Sources {
		tree, _ := parser.ParseFile(fset, src.Path, src.Text, parser.SkipObjectResolution) // Analyze has parsed it before.
		for _, decl := range tree.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				fn.Body.List = nil // This saves most of the time. Errors outside the patched file are ignored.
			}
		}
		skeletons = append(skeletons, tree)
	}
	for _, m := range mutants {
		i := slices.IndexFunc(in.Sources, func(s schemata.Source) bool { return s.Path == m.File })
		if i < 0 {
			continue
		}
		t.typeChecked++
		text := in.Sources[i].Text
		patched, problem := parser.ParseFile(fset, m.File, slices.Concat(text[:m.Patch.Start], []byte(m.Patch.Replacement), text[m.Patch.End:]), parser.SkipObjectResolution)
		if problem == nil {
			files := slices.Clone(skeletons)
			files[i] = patched
			config := types.Config{Importer: in.Importer, Sizes: in.Sizes, Error: func(err error) {
				if e, ok := errors.AsType[types.Error](err); ok && problem == nil && e.Pos >= patched.FileStart && e.Pos <= patched.FileEnd {
					problem = err
				}
			}}
			_, _ = config.Check(in.ImportPath, fset, files, nil)
		}
		if problem != nil {
			t.fault("the patch of %s does not compile: %v", describe(m), problem)
		}
	}
	return t
}
