package schemata_test

import (
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/schemata"
)

const idSubject = `package p

func F(a, b int, xs []int) (n int) {
	if (a<b) { n = a+0XF }
	for _, x := range xs { n += x; n++ }
	switch { case a > 1: n--; return }
	n += a-b
	n += a-b
	return n
}
`

func idOf(m schemata.Mutant) any { return m.ID }

func TestIDsAreWellFormedAndDistinct(t *testing.T) {
	form := regexp.MustCompile(`^` + schemata.IDPrefix("example.com/p") + `[0-9a-z]{11}$`)
	const inits = "package p\nvar _ = 1\nfunc init() { println(1) }\nfunc init() { println(1) }\n"
	_, mutants := analyze(t, input(t, "all", source("p.go", idSubject), source("a.go", inits), source("b.go", inits)))
	seen := map[string]bool{}
	for _, m := range mutants {
		if !form.MatchString(m.ID) || len(m.ID) != 20 || seen[m.ID] {
			t.Errorf("%s: bad or repeated ID %s", m.Description, m.ID)
		}
		seen[m.ID] = true
	}
	_, withoutA := analyze(t, input(t, "all", source("b.go", inits)))
	expect(t, list(withoutA, idOf), list(slices.DeleteFunc(mutants, func(m schemata.Mutant) bool { return m.File != "b.go" }), idOf))
	if schemata.IDPrefix("example.com/p") == schemata.IDPrefix("example.com/q") {
		t.Error("two packages share a prefix")
	}
}

func TestIDsSurviveEdits(t *testing.T) {
	formatted, err := format.Source([]byte(idSubject))
	if err != nil {
		t.Fatal(err)
	}
	for name, edited := range map[string]string{
		"gofmt":             string(formatted),
		"CRLF":              strings.ReplaceAll(idSubject, "\n", "\r\n"),
		"BOM":               "\ufeff" + idSubject,
		"comments":          strings.ReplaceAll(idSubject, "\n", " // why\n\n"),
		"a function before": strings.Replace(idSubject, "func F", "func G(a, b, n int) { n += a-b }\nfunc F", 1),
		"a statement":       strings.Replace(idSubject, "\tif ", "\tb = b*2 + 1\n\tif ", 1),
		"a loop's body":     strings.Replace(idSubject, "n += x;", "println(x); n += x;", 1),
		"a case's body":     strings.Replace(idSubject, "n--;", "println(); n--;", 1),
	} {
		after := mutantsOf(t, "default", edited)
		for _, m := range mutantsOf(t, "default", idSubject) {
			if !slices.ContainsFunc(after, func(n schemata.Mutant) bool { return n.ID == m.ID && n.Operator == m.Operator }) {
				t.Errorf("%s: %q has lost its ID", name, m.Description)
			}
		}
	}
}

func TestIDsChangeWithTheSite(t *testing.T) {
	seen := map[string]string{}
	for _, code := range []string{"n += a", "n += b", "n -= a", "n = a", "n += -a", "n += ^a", "n += a+b", "n += a-b", "n++", "n--", "n += 'a'", "n += 'A'"} {
		id := mutantsOf(t, "statement", "package p\nfunc F(n, a, b int) { "+code+" }")[0].ID
		if other, ok := seen[id]; ok {
			t.Errorf("deleting %s and deleting %s have one ID", code, other)
		}
		seen[id] = code
	}
}

func TestIDsDoNotDependOnTheChoiceOfOperators(t *testing.T) {
	all := mutantsOf(t, "all", idSubject)
	for _, op := range schemata.Operators() {
		own := slices.DeleteFunc(slices.Clone(all), func(m schemata.Mutant) bool { return m.Operator != op.Name })
		expect(t, list(mutantsOf(t, string(op.Name), idSubject), idOf), list(own, idOf))
	}
}

func TestIDsUnderCover(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	cover, err := exec.Command("go", "tool", "-n", "cover").Output()
	if err != nil {
		t.Fatal(err)
	}
	siteIDs := func(sources ...schemata.Source) (ids []string) {
		in := input(t, "all", sources...)
		pkg, _ := analyze(t, in)
		for _, site := range rewrite(t, pkg, in).Sites {
			ids = append(ids, site.ID+"\n")
		}
		return ids
	}
	dir := t.TempDir()
	for i, path := range inputs(t) {
		plain := source(filepath.Join(dir, "p.go"), readFile(t, path))
		if err := os.WriteFile(plain.Path, plain.Text, 0o666); err != nil {
			t.Fatal(err)
		}
		mode := []string{"-mode=set", "-mode=atomic"}[i%2]
		out, err := exec.Command(strings.TrimSpace(string(cover)), mode, "-var=goCover_p", plain.Path).Output()
		if err != nil {
			t.Fatal(path, err)
		}
		// Under the go command, the counters are declared in a file of their own.
		covered := strings.Replace(string(out), "\nvar goCover_p", "\x00var goCover_p", 1)
		covered, counters, _ := strings.Cut(covered, "\x00")
		counters, keepImport, _ := strings.Cut(counters, "\nvar _ =")
		if keepImport != "" {
			covered += "\nvar _ =" + keepImport
		}
		got := siteIDs(source("/obj/p.cover.go", covered), source("/obj/covervars.go", "package p\n"+counters))
		t.Run(filepath.Base(path), func(t *testing.T) { expect(t, strings.Join(got, ""), strings.Join(siteIDs(plain), "")) })
	}
}
