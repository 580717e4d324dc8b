package main

import (
	"go/types"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/schemata"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == wrapflag.Option {
		main()
	}
	os.Exit(m.Run())
}

// Under a probe no function runs its original body, so this is what tries every schema of the module.
func TestSweepOfTheSemanticsModule(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("runs the go command and bash")
	}
	t.Chdir("../../../testdata/semantics")
	total, err := run(options{checks: []string{"compile", "probe", "patches"}, sample: 1000, workers: 2}, []string{"./..."})
	if err != nil {
		t.Fatal(err)
	}
	if !total.holds() || total.tests < 15 || total.setAside > 2 || total.schemata < 400 || total.schemata == total.mutants || total.typeChecked < 400 {
		t.Errorf("%v%s", total, strings.Join(total.notes, "\n"))
	}
}

func TestBadPatchesAreFound(t *testing.T) {
	in := schemata.Input{Sizes: types.SizesFor("gc", "amd64"), Sources: []schemata.Source{
		{Path: "a.go", Text: []byte("package p; var n int = 1")},
		{Path: "b.go", Text: []byte("package p; func f() int { return 1 }")},
	}}
	var mutants []schemata.Mutant
	for i, text := range []string{"f()", "`s`", "(", "1", "f()"} {
		mutants = append(mutants, schemata.Mutant{ID: string(rune('a' + i)), File: "a.go", Patch: schemata.Patch{Start: 23, End: 24, Original: "1", Replacement: text}})
	}
	if got := checkPatches(in, mutants); len(got.faults) != 2 || got.holds() {
		t.Errorf("two patches do not compile, but: %v", got)
	}
	if got := findDuplicates(mutants); len(got.faults) != 2 {
		t.Errorf("one patch changes nothing and one is repeated, but: %v", got)
	}
	if a, b := sample(mutants, 2, 1), sample(mutants, 2, 1); len(a) != 2 || !slices.Equal(a, b) {
		t.Errorf("samples: %v and %v", a, b)
	}
}

func TestReadEvents(t *testing.T) {
	got := readEvents([]byte(`{"Action":"run","Test":"TestA"}
{"Action":"pass","Test":"TestA"}
{"Action":"run","Test":"TestB"}
{"Action":"output","Test":"TestB/sub","Output":"wrong"}
{"Action":"fail","Test":"TestB"}
{"Action":"run","Test":"TestC"}
{"Action":"output","Test":"TestC","Output":"crash"}
{"Action":"fail"}`))
	if got.passed != 1 || len(got.failed) != 2 || got.failed["TestB"] != "wrong" || got.failed[wholeSuite] != "crash" {
		t.Errorf("%+v", got)
	}
}
