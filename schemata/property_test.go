package schemata_test

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/wire"
)

var (
	firstSeed = flag.Int("seed", 1, "seed of TestGeneratedPrograms' first program")
	programs  = flag.Int("programs", 1, "number of programs for TestGeneratedPrograms")
)

const functionsPerProgram = 40

// TestGeneratedPrograms checks, on random functions and inputs, that schemata are the original when no mutant
// is active and the patch when one is, and that a mutant which a probe finds not infected changes nothing.
func TestGeneratedPrograms(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range program(t, seed) {
				path := filepath.Join(dir, name)
				if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			cmd := exec.Command("go", "run", "-gcflags=-dwarf=false", "./runtime/check")
			cmd.Dir = dir
			cmd.Env = append(cmd.Environ(), "GOFLAGS=", "GOWORK=off")
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			t.Logf("%s", out)
		})
	}
}

// program returns the files of a module that holds each function as its original, its schemata and each of its patches.
func program(t *testing.T, seed int) map[string]string {
	kit := source("kit_test.go", readFile(t, "testdata/property/kit.go")) // the name keeps mutants out
	valid := functions().Filter(func(fn string) bool {
		_, err := stubImporter{}.check("main", kit, source("f.go", "package main; func F"+fn))
		return err == nil
	})
	text, bodies := "package main\n", map[string][2]int{}
	for i := range functionsPerProgram {
		fn, err := format.Source([]byte("func F" + valid.Example(seed*functionsPerProgram+i)))
		if err != nil {
			t.Fatal(err)
		}
		text += fmt.Sprint("\nfunc F", i)
		start := len(text)
		text += strings.TrimPrefix(string(fn), "func F")
		bodies[fmt.Sprint("F", i)] = [2]int{start, len(text)}
	}
	pkg, mutants := analyze(t, input(t, "all,-constant", source("rewritten.go", text), kit))
	rewritten := pkg.Rewrite(livePath, nil)
	sites := map[string]int{}
	for i, site := range rewritten.Sites {
		sites[site.ID] = i
	}

	var plain, table strings.Builder
	for i := range functionsPerProgram {
		name := fmt.Sprint("F", i)
		start, end := bodies[name][0], bodies[name][1]
		fmt.Fprintf(&plain, "func original%s%s\n", name, text[start:end])
		fmt.Fprintf(&table, "{%q, original%s, %[2]s, []mutant{\n", text[start:end], name)
		for _, m := range mutants {
			if site, ok := sites[m.ID]; ok && m.Function == name {
				fmt.Fprintf(&plain, "func patched%d%s\n", site, text[start:m.Patch.Start]+m.Patch.Replacement+text[m.Patch.End:end])
				where := fmt.Sprintf("%d:%d %s: %s", 1+strings.Count(text[start:m.Plain.Start], "\n"), m.Plain.Column, m.Operator, m.Description)
				fmt.Fprintf(&table, "{%d, %q, %q, patched%[1]d},\n", site, m.ID, where)
			}
		}
		table.WriteString("}},\n")
	}
	t.Logf("%d mutants, %d of them schemata", len(mutants), len(sites))

	files := map[string]string{
		"go.mod":                           "module " + module + "\ngo 1.26\n",
		"internal/wire/block.go":           wire.Source,
		"runtime/internal/live/restart.go": readFile(t, "testdata/property/restart.go"),
		"runtime/check/main.go":            readFile(t, "testdata/property/main.go"),
		"runtime/check/kit.go":             string(kit.Text),
		"runtime/check/registry.go":        strings.Replace(string(rewritten.Registry), ".Register(", ".Capture(", 1),
		"runtime/check/rewritten.go":       string(rewritten.Files[0]),
		"runtime/check/plain.go":           "package main\n" + plain.String() + "var subjects = []subject{\n" + table.String() + "}\n",
	}
	for _, src := range liveSources() {
		files["runtime/internal/live/"+src.Path] = string(src.Text)
	}
	return files
}
