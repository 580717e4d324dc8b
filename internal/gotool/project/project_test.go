package project_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/project/projecttest"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/schemata"
)

const shop = `
-- cart/cart.go --
package cart

import "example.com/m/price"

func Total(n int) int { return n * price.Unit() }
-- cart/cart_test.go --
package cart
-- price/price.go --
package price

func Unit() int { return 3 }
-- price/price_test.go --
package price_test
-- untested/untested.go --
package untested
`

func shortPaths(pkgs []*project.Package) string {
	var paths []string
	for _, pkg := range pkgs {
		paths = append(paths, strings.TrimPrefix(pkg.Path, "example.com/m/"))
	}
	return strings.Join(paths, " ")
}

func suitePaths(suites []*project.Suite) string {
	var pkgs []*project.Package
	for _, suite := range suites {
		pkgs = append(pkgs, suite.Package)
	}
	return shortPaths(pkgs)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestLoad(t *testing.T) {
	dir := projecttest.Module(t, shop)
	p := projecttest.Load(t, dir, "./...")
	equal(t, "packages", shortPaths(p.Packages), "cart price untested")
	equal(t, "suites", suitePaths(p.Suites), "cart price")
	equal(t, "root", p.Roots["example.com/m"], dir)
	price := p.Packages[1]
	equal(t, "suites that link price", suitePaths(p.SuitesFor(price, false)), "cart price")
	equal(t, "its own", suitePaths(p.SuitesFor(price, true)), "price")
	equal(t, "suites that link untested", suitePaths(p.SuitesFor(p.Packages[2], false)), "")
}

func TestLoadWithJSONInGOFLAGS(t *testing.T) {
	t.Setenv("GOFLAGS", "-json -shuffle=on")
	dir := projecttest.Module(t, shop)
	p := projecttest.Load(t, dir, "./cart")
	found, err := mutantsOf(t, p, p.Packages, []schemata.Operator{"arithmetic"})
	if err != nil || len(found[0].Mutants) != 1 {
		t.Errorf("got %v, %v", found, err)
	}
	equal(t, "main module", gocmd.MainModules(t.Context(), dir)["example.com/m"], dir)
}

func TestLoadErrors(t *testing.T) {
	dir := projecttest.Module(t, shop+"-- broken/broken.go --\npackage broken\n\nimport _ \"example.com/m/missing\"\n")
	g, err := gocmd.Find(t.Context(), dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	for pattern, code := range map[string]int{"./nowhere": 2, "./cart/none/...": 2, "cart/cart.go": 2, "./broken": 3} {
		_, err := project.Load(t.Context(), g, project.Options{Patterns: []string{pattern}, TempDir: t.TempDir()})
		equal(t, pattern, fault.ExitCode(err), code)
	}
}

func TestEachLoadKeepsItsOwnSources(t *testing.T) {
	dir := projecttest.Module(t, shop)
	file := filepath.Join(dir, "price", "price.go")
	first := projecttest.Load(t, dir, "./price")
	projecttest.Write(t, dir, "-- price/price.go --\npackage price\n\nfunc Unit() int { return 40 }\n")
	second := projecttest.Load(t, dir, "./price")
	for p, want := range map[*project.Project]string{first: "3", second: "40"} {
		if text, err := p.Source(file); err != nil || !strings.Contains(string(text), "return "+want) {
			t.Errorf("got %s, %v; want a return of %s", text, err, want)
		}
		found, err := mutantsOf(t, p, p.Packages, []schemata.Operator{"literal"})
		if err != nil || len(found[0].Mutants) != 1 || found[0].Mutants[0].Original != want {
			t.Errorf("got %v, %v; want a mutant of %s", found, err, want)
		}
	}
}

func TestEdits(t *testing.T) {
	dir := projecttest.Module(t, shop)
	p := projecttest.Load(t, dir, "./...")
	price := p.Suites[1:]
	before, err := p.Edits(price)
	if err != nil || len(before.Undo) > 0 {
		t.Fatalf("got %v, %v", before.Undo, err)
	}
	projecttest.Write(t, dir, "-- price/price.go --\nedited\n-- price/new.go --\n-- price/report.json --\n-- price/.swap.go --\n-- cart/cart.go --\nnot linked\n")
	after, err := p.Edits(price)
	added, edited := filepath.Join(dir, "price", "new.go"), filepath.Join(dir, "price", "price.go")
	if got := slices.Sorted(maps.Keys(after.Undo)); err != nil || !slices.Equal(got, []string{added, edited}) {
		t.Fatalf("got %v, %v", got, err)
	}
	equal(t, "the new file is hidden", after.Undo[added] == nil, true)
	equal(t, "the edit is undone", strings.Contains(string(after.Undo[edited]), "return 3"), true)
	equal(t, "same", after.Same(before), false)

	if err := os.RemoveAll(filepath.Dir(edited)); err != nil {
		t.Fatal(err)
	}
	if _, err := p.Edits(price); !errors.Is(err, project.ErrSourceChanged) {
		t.Errorf("got %v for a folder that is gone", err)
	}
}

func TestProgramsNeedNotBeNamed(t *testing.T) {
	const programs = `
-- lib/a/a.go --
package a
-- lib/b/b.go --
package b
-- lib/c/c.go --
package c
-- lib/d/d.go --
package d
-- lib/unused/unused.go --
package unused
-- lib/unused/generate.go --
//go:build ignore

package main

import _ "example.com/m/lib/d"
-- between/between.go --
package between

import _ "example.com/m/lib/a"
-- cmd/tool/main.go --
package main

import _ "example.com/m/between"
-- lib/a/testdata/program/main.go --
package main

import _ "example.com/m/lib/b"
-- examples/go.mod --
module example.com/examples
-- examples/main.go --
package main

import _ "example.com/examples/helper"
-- examples/helper/helper.go --
package helper

import _ "example.com/m/lib/c"
-- lib/a/a_test.go --
package a
`
	for imports, want := range map[string]string{`import _ "os/exec"`: "lib/a lib/b lib/c lib/d", `import _ "os"`: ""} {
		p := projecttest.Load(t, projecttest.Module(t, programs+imports), "./lib/...")
		held := slices.DeleteFunc(slices.Clone(p.Packages), func(pkg *project.Package) bool { return !p.InProgram(pkg) })
		equal(t, imports, shortPaths(held), want)
	}
}

func TestGCFlags(t *testing.T) {
	p := &project.Project{Go: &gocmd.Go{Dir: t.TempDir()}}
	named := &project.Package{Path: "example.com/m/cart", Dir: filepath.Join(p.Go.Dir, "cart"), Named: true}
	std := &project.Package{Path: "fmt", Standard: true}
	for values, want := range map[string][2]string{
		"-N": {"-N", ""}, "all=-l": {"-l", "-l"}, "all=-l,-N": {"-N", "-l"}, "-N,all=-l": {"-l", "-l"},
		"std=-l": {"", "-l"}, "work=-l": {"-l", ""}, "./...=-m": {"-m", ""}, "-d=checkptr": {"-d=checkptr", ""},
	} {
		p.Go.Flags.GC = strings.Split(values, ",")
		equal(t, values, [2]string{p.GCFlags(named), p.GCFlags(std)}, want)
	}
}

func mutantsOf(t *testing.T, p *project.Project, packages []*project.Package, operators []schemata.Operator) ([]project.Analysis, error) {
	read, err := p.Inputs(t.Context(), packages)
	if err != nil {
		return nil, err
	}
	return p.Mutants(t.Context(), packages, read, operators, nil)
}

func TestTestNamesComeFromTheSourcesAsLoaded(t *testing.T) {
	dir := projecttest.Module(t, `
-- a_test.go --
package m
func ExampleLoaded() {}
-- b_test.go --
package m
func ExampleHidden() {}
-- b.txt --
package m
func ExampleOverlaid() {}
-- overlay.json --
{"Replace": {"b_test.go": "b.txt"}}
`)
	p := projecttest.Load(t, dir, ".", "-overlay=overlay.json")
	projecttest.Write(t, dir, "-- a_test.go --\npackage m\nfunc ExampleSavedLater() {}\n")
	equal(t, "names", strings.Join(p.Suites[0].TestNames(), " "), "ExampleLoaded ExampleOverlaid")
}
