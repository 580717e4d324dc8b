package main

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/schemata"
)

// A wrapper is this executable, acting as gomut-wrap.
type wrapper struct{ path, build string }

func newWrapper() (wrapper, error) {
	path, err := os.Executable()
	if err != nil {
		return wrapper{}, err
	}
	build, err := wrapflag.ThisBuild()
	return wrapper{path, build}, err
}

// flags returns the go command's flags that put schemata into one package only, so that any failure is due to that package.
func (w wrapper) flags(p *listedPackage) []string {
	return []string{
		"-toolexec=" + gocmd.Quote(w.path, wrapflag.Option),
		"-gcflags=" + p.ImportPath + "=" + wrapflag.Instruction{Build: w.build, Operators: "all"}.Flag(),
	}
}

func goCommand(args ...[]string) *exec.Cmd {
	cmd := exec.Command("go", slices.Concat(args...)...)
	cmd.Env = append(cmd.Environ(), "GOMUT_DEBUG=1", "GOPROXY=off", wire.MutantVar+"=")
	return cmd
}

// compile builds a package with schemata, and counts the mutants that the result holds. Those of the operator "constant" are
// left out, since a constant cannot change at run time and so always needs a rebuild.
func (w wrapper) compile(p *listedPackage, mutants []schemata.Mutant) (t tally) {
	mutants = slices.DeleteFunc(slices.Clone(mutants), func(m schemata.Mutant) bool { return m.Operator == "constant" })
	t.mutants = len(mutants)

	var stderr bytes.Buffer
	cmd := goCommand([]string{"list", "-export", "-f={{.Export}}"}, w.flags(p), []string{p.ImportPath})
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	var archive []byte
	if err == nil {
		archive, err = os.ReadFile(strings.TrimSpace(string(out)))
	}
	if err != nil {
		t.uncompiled++
		t.fault("%s does not compile: %v\n%s", p.ImportPath, err, &stderr)
		return t
	}
	if stderr.Len() > 0 {
		t.note("%s", &stderr)
	}
	missing := notIn(archive, mutants)
	t.schemata = len(mutants) - len(missing)
	if len(missing) > 0 {
		t.note("%d of %d need a rebuild, such as %s", len(missing), len(mutants), describe(missing[len(missing)/2]))
	}
	return t
}

// notIn returns the mutants that a compiled package does not hold. The package registers its sites with a table of their
// hashes, so a mutant is present if the hash from its ID occurs anywhere in the archive's bytes.
func notIn(archive []byte, mutants []schemata.Mutant) []schemata.Mutant {
	hash := func(m schemata.Mutant) string { return m.ID[wire.PackageHashLen+1:] }
	missing := map[string]bool{}
	for _, m := range mutants {
		missing[hash(m)] = true
	}
	for word := range bytes.FieldsFuncSeq(archive, func(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'z') }) {
		for ; len(word) >= wire.SiteHashLen; word = word[1:] {
			delete(missing, string(word[:wire.SiteHashLen]))
		}
	}
	return slices.DeleteFunc(slices.Clone(mutants), func(m schemata.Mutant) bool { return !missing[hash(m)] })
}
