package equivalence_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/equivalence"
	"github.com/gomut/gomut/internal/gocmd"
	"github.com/gomut/gomut/internal/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/self"
)

func TestMain(m *testing.M) {
	self.Serve()
	m.Run()
}

const subject = `package m

import "example.com/m/dep"

func Dead(u uint) bool { return u < 0 }

func Live(n int) bool { return n < 1 }

func Imported() { dep.A() }

func Generic[T any](u uint) bool { return u < 0 || u < 1 }

func Hidden(n int) int { return max(n, n) }
`

func TestSameCode(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{
		"go.mod": "module example.com/m\n\ngo 1.26\n", "dep/dep.go": "package dep\n\n//go:noinline\nfunc A() {}\n\n//go:noinline\nfunc B() {}\n",
		"m.go": "package m\n", "edited": subject, "overlay.json": `{"Replace": {"m.go": "edited"}}`,
		"tagged_test.go": "//go:build tagged\n\npackage m\n\nfunc max(a, b int) int { return a + b }\n",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	g, err := gocmd.Find(t.Context(), dir, []string{"-tags=tagged", "-overlay=overlay.json", "-covermode=set"})
	if err != nil {
		t.Fatal(err)
	}
	p, err := project.Load(t.Context(), g, project.Options{Patterns: []string{"."}, TempDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	checker, err := equivalence.Open(t.Context(), equivalence.Options{Project: p, Self: os.Args[0], TempDir: temp}, p.Packages[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		from, to string
		same     bool
		problem  string
	}{
		{"u < 0 }", "false }", true, ""},
		{"n < 1", "n < 2", false, ""},
		{"dep.A()", "dep.B()", false, ""},
		{"u < 0 ||", "", false, ""},   // other packages compile it
		{"max(n, n)", "n", false, ""}, // a test file gives max another meaning
		{"n < 1", "n < x", false, "undefined: x"},
		{"no such text", "", false, "m.go has changed"},
	} {
		start := max(strings.Index(subject, c.from), 0)
		same, err := checker.SameCode(t.Context(), &result.Mutant{File: "m.go", Start: start, End: start + len(c.from), Original: c.from, Replacement: c.to})
		if same != c.same || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s for %s: got %t, %v", c.to, c.from, same, err)
		}
	}
	err = checker.Close()
	if left, _ := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
