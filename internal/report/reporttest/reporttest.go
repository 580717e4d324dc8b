// Package reporttest builds runs, with their sources on disk, for the tests of the report formats.
package reporttest

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
)

// Module is the path of every run's module.
const Module = "example.com/shop"

// A Run is a report on a module that lies in the folder shop of a git repository.
type Run struct {
	*result.Report
	Repo, Dir string
	// IsNew, if it is set, plays the part of a baseline: it says which mutants are new.
	IsNew func(*result.Mutant) bool
	t     testing.TB
}

// New returns a run without files or mutants.
func New(t testing.TB) *Run {
	repo := t.TempDir()
	r := &Run{&result.Report{Schema: result.Schema, Mutants: []result.Mutant{}}, repo, filepath.Join(repo, "shop"), nil, t}
	r.must(os.Mkdir(filepath.Join(repo, ".git"), 0o777))
	r.must(os.Mkdir(r.Dir, 0o777))
	return r.Summarized()
}

// Roots locates the module.
func (r *Run) Roots() result.Roots { return result.Roots{Module: r.Dir} }

// Tree is the module seen from its own directory.
func (r *Run) Tree() *source.Tree { return source.NewTree(r.Roots(), r.Dir) }

// Summarized brings the summary up to date.
func (r *Run) Summarized() *Run {
	r.Summary = new(result.Summarize(r.Mutants))
	return r
}

// WithFindings returns the report as the formats get it.
func (r *Run) WithFindings() *result.Report {
	rep := *r.Report
	if rep.Findings == nil {
		rep.Findings = finding.Find(rep.Mutants, r.Tree(), r.IsNew)
	}
	return &rep
}

// Render returns what a format writes for the run.
func (r *Run) Render(write func(io.Writer, *result.Report, *source.Tree) error) string {
	var b strings.Builder
	r.must(write(&b, r.WithFindings(), r.Tree()))
	return b.String()
}

// A File is a source file of a run.
type File struct {
	run           *Run
	name, content string
}

// Write writes a file of the module, or overwrites it.
func (r *Run) Write(name, content string) File {
	file := filepath.Join(r.Dir, name)
	r.must(os.MkdirAll(filepath.Dir(file), 0o777))
	r.must(os.WriteFile(file, []byte(content), 0o666))
	return File{r, name, content}
}

// Remove deletes a file of the module.
func (r *Run) Remove(name string) { r.must(os.Remove(filepath.Join(r.Dir, name))) }

// Mutate adds a mutant that replaces the first occurrence of original. The IDs are m1, m2 and so on.
// The pointer is good until the next call.
func (f File) Mutate(function, operator, original, replacement string, v result.Verdict) *result.Mutant {
	start := strings.Index(f.content, original)
	if start < 0 {
		f.run.t.Fatalf("%s has no %q", f.name, original)
	}
	line := 1 + strings.Count(f.content[:start], "\n")
	end := start + len(original)
	description := original + " becomes " + replacement
	if operator == "body" {
		description = "the body becomes " + replacement
	} else if replacement == "" {
		description = original + " is deleted"
	}
	f.run.Mutants = append(f.run.Mutants, result.Mutant{
		ID:     fmt.Sprintf("m%d", len(f.run.Mutants)+1),
		Module: Module, Package: path.Join(Module, path.Dir(f.name)), File: f.name, Function: function,
		Line: line, Column: start - strings.LastIndexByte(f.content[:start], '\n'),
		Start: start, End: end, Original: original, Replacement: replacement,
		Plain:    result.Edit{Start: start, End: end, Line: line, EndLine: line + strings.Count(original, "\n"), Text: replacement},
		Operator: operator, Description: description, Verdict: v,
	})
	return &f.run.Mutants[len(f.run.Mutants)-1]
}

func (r *Run) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Contains fails the test for each of wants that got lacks.
func Contains(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("missing %q in:\n%.3000s", want, got)
		}
	}
}

// Equal fails the test unless got is want.
func Equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}
