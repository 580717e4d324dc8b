package selection

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

type failer interface {
	Helper()
	Fatalf(string, ...any)
	Context() context.Context
}

func mutant(id, file string, line, endLine int) result.Mutant {
	return result.Mutant{
		ID: id, Module: "m", Package: "m", File: file, Line: line, Start: line,
		Plain: result.Edit{Line: line, EndLine: endLine},
	}
}

func population(n int) []result.Mutant {
	var mutants []result.Mutant
	for i := 1; i <= n; i++ {
		mutants = append(mutants, mutant(fmt.Sprint("id-", i), "a.go", i, i))
	}
	return mutants
}

func ids(mutants []result.Mutant) []string {
	var ids []string
	for _, m := range mutants {
		ids = append(ids, m.ID)
	}
	return ids
}

func selectIn(t failer, dir string, options Options, stdin string, mutants []result.Mutant) (*Selection, error) {
	s, err := New(t.Context(), options, dir, strings.NewReader(stdin))
	if err != nil {
		return nil, err
	}
	return s.Select(mutants, result.Roots{"m": dir}, "fingerprint")
}

func mustSelect(t failer, options Options, mutants []result.Mutant) *Selection {
	t.Helper()
	selection, err := selectIn(t, ".", options, "", mutants)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return selection
}

func expectUsage(t *testing.T, err error, want string) {
	t.Helper()
	if fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a usage error with %q", err, want)
	}
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestGlobs(t *testing.T) {
	files := []string{"a.go", "cart/b.go", "cart/tax/c_gen.go", "carts/d.go"}
	var mutants []result.Mutant
	for _, file := range files {
		mutants = append(mutants, mutant(file, file, 1, 1))
	}
	for _, tt := range []struct{ include, exclude, want string }{
		{"", "", "a.go cart/b.go cart/tax/c_gen.go carts/d.go"},
		{".", "**/*_gen.go", "a.go cart/b.go carts/d.go"},
		{"*.go", "", "a.go"},
		{"cart/*", "", "cart/b.go"},
		{"./cart/", "", "cart/b.go cart/tax/c_gen.go"},
		{"cart/** a.go", "**/tax", "a.go cart/b.go"},
		{"{cart,carts}/*.go", "", "cart/b.go carts/d.go"},
	} {
		options := Options{Include: strings.Fields(tt.include), Exclude: strings.Fields(tt.exclude)}
		s, err := New(t.Context(), options, ".", nil)
		if err != nil {
			t.Fatal(err)
		}
		wanted := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !s.WantsFile(".", file) })
		selected := ids(mustSelect(t, options, mutants).Mutants)
		if want := strings.Fields(tt.want); !slices.Equal(wanted, want) || !slices.Equal(selected, want) {
			t.Errorf("%+v: wants %v and selects %v", tt, wanted, selected)
		}
	}
}

func TestIncludeThatMatchesNothingGetsANotice(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "cart/total.go", "")
	got, err := selectIn(t, dir, Options{Include: []string{"cart", "**/total.go", "total.go"}}, "", nil)
	want := []result.Notice{{Code: result.CodeIdleInclude, Text: `--include "total.go" matches no file; globs start at the module's root, and "**/total.go" would match at any depth`}}
	if err != nil || !slices.Equal(got.Notices, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestIDs(t *testing.T) {
	got := ids(mustSelect(t, Options{IDs: []string{"id-3", "id-1", "id-3"}}, population(4)).Mutants)
	if !slices.Equal(got, []string{"id-1", "id-3"}) {
		t.Errorf("got %v", got)
	}
}

func TestUsageErrors(t *testing.T) {
	for want, options := range map[string]Options{
		"no mutant id-9, x in":     {IDs: []string{"id-1", "id-9", "x"}},
		"no mutant id-1 in":        {IDs: []string{"id-1"}, Exclude: []string{"a.go"}},
		`--include "[a" is not`:    {Include: []string{"[a"}},
		`--exclude "../x" must be`: {Exclude: []string{"../x"}},
		`--exclude "/x" must be`:   {Exclude: []string{"/x"}},
		"write ** in place":        {Include: []string{"./cart/..."}},
		"the glob is empty":        {Exclude: []string{""}},
		"keep one":                 {Diff: "main", DiffFile: "-"},
		"--diff-file: open ":       {DiffFile: "absent.diff"},
		"--coverage-from: open ":   {CoverageFrom: "absent.out"},
	} {
		_, err := selectIn(t, t.TempDir(), options, "", population(2))
		expectUsage(t, err, want)
	}
}

func TestChangedLines(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.go", "1\n2\n3\nfour\n5\n6\n")
	widePatch := mutant("patch spans the line, its plain edit does not", "a.go", 5, 5)
	widePatch.Line = 4
	mutants := []result.Mutant{
		mutant("body around", "a.go", 1, 6), mutant("statement ending there", "a.go", 2, 4),
		mutant("context", "a.go", 3, 3), mutant("on it", "a.go", 4, 4), widePatch,
		mutant("statement after", "a.go", 5, 6), mutant("other file", "b.go", 4, 4),
	}
	const patch = "--- a/a.go\n+++ b/a.go\n@@ -3,3 +3,3 @@\n 3\n-4\n+four\n 5\n"
	got, err := selectIn(t, dir, Options{DiffFile: "-"}, patch, mutants)
	if want := []string{"body around", "statement ending there", "on it"}; err != nil || !slices.Equal(ids(got.Mutants), want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDiffNarrowsTheNamedPackages(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	root := t.TempDir()
	dir := filepath.Join(root, "svc")
	for _, name := range []string{"cart/a.go", "cart/same.go", "tax/b.go"} {
		write(t, dir, name, "1\n2\n")
	}
	for _, args := range []string{"init", "add .", "-c user.name=T -c user.email=t@example.com commit -m start"} {
		if out, err := exec.Command("git", append([]string{"-C", root}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	write(t, dir, "cart/a.go", "1\ntwo\n")
	write(t, dir, "tax/b.go", "one\n2\n")
	s, err := New(t.Context(), Options{Diff: "HEAD"}, dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	if !s.WantsFile(dir, "cart/a.go") || s.WantsFile(dir, "cart/same.go") {
		t.Error("want the changed file only")
	}
	ofCart := []result.Mutant{mutant("a1", "cart/a.go", 1, 1), mutant("a2", "cart/a.go", 2, 2), mutant("s2", "cart/same.go", 2, 2)}
	got, err := s.Select(ofCart, result.Roots{"m": dir}, "")
	if err != nil || !slices.Equal(ids(got.Mutants), []string{"a2"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestProfileMarksACopy(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.go", "package m\nfunc f() { f() }\n")
	write(t, dir, "c.out", "mode: set\nm/a.go:2.10,2.17 1 0\n")
	mutants := population(1)
	mutants[0].Plain.Start, mutants[0].Plain.End = 21, 24
	got, err := selectIn(t, dir, Options{CoverageFrom: "c.out"}, "", mutants)
	if err != nil || got.Mutants[0].Label() != "not-covered/profile" || mutants[0].Status != "" {
		t.Errorf("got %+v, %v", got, err)
	}
}
