package finding_test

import (
	"flag"
	"go/importer"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/schemata"
)

// Property tests draw the same values on every run, unless -rapid.seed says otherwise.
var _ = flag.Set("rapid.seed", "1")

// mutate returns a run with the real mutants of src, which is the file cart/cart.go. They have no verdicts yet.
func mutate(t *testing.T, imports types.Importer, src string) *reporttest.Run {
	t.Helper()
	const file, pkg = "cart/cart.go", reporttest.Module + "/cart"
	run := reporttest.New(t)
	run.Write(file, src)
	operators, err := schemata.ParseOperators("default,concurrency")
	must(t, err)
	analyzed, err := schemata.Analyze(schemata.Input{
		ImportPath: pkg, Importer: imports, Operators: operators, Sizes: types.SizesFor("gc", "amd64"),
		Sources: []schemata.Source{{Path: filepath.Join(run.Dir, file), Text: []byte(src)}},
	})
	must(t, err)
	mutants, err := analyzed.Mutants(os.ReadFile)
	must(t, err)
	for _, m := range mutants {
		run.Mutants = append(run.Mutants, result.Mutant{
			ID: m.ID, Module: reporttest.Module, Package: pkg, File: file, Function: m.Function,
			Line: m.Patch.Line, Column: m.Patch.Column, Start: m.Patch.Start, End: m.Patch.End,
			Original: m.Patch.Original, Replacement: m.Patch.Replacement,
			Plain:    result.Edit{Start: m.Plain.Start, End: m.Plain.End, Line: m.Plain.Line, EndLine: m.Plain.EndLine, Text: m.Plain.Replacement},
			Operator: string(m.Operator), Description: m.Description, DiffersWhen: m.DiffersWhen,
		})
	}
	return run
}

// judged returns the run for src with the verdicts that its comments give. The comment "// cold" leaves all mutants
// of its line not covered. "// not-caught: A | B" and "// not-infected: A" let those survive whose descriptions hold A or B.
// All others are killed.
func judged(t *testing.T, src string) *reporttest.Run {
	t.Helper()
	run, lines := mutate(t, importer.Default(), src), strings.Split(src, "\n")
	for i := range run.Mutants {
		m := &run.Mutants[i]
		m.Verdict = reporttest.Caught("TestTotal")
		for _, comment := range strings.Split(lines[m.Plain.Line-1], "// ")[1:] {
			reason, changes, _ := strings.Cut(comment, ": ")
			if comment == "cold" {
				m.Verdict = result.Verdict{Status: result.NotCovered}
			}
			for change := range strings.SplitSeq(changes, " | ") {
				if strings.HasPrefix(reason, "not-") && strings.Contains(m.Description, strings.TrimSpace(change)) {
					m.Verdict = reporttest.Missed(result.Reason(reason))
				}
			}
		}
	}
	return run
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
