package equivalence_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/cli/self"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge/equivalence"
	"github.com/gomut/gomut/internal/result"
)

func TestMain(m *testing.M) {
	self.Serve()
	m.Run()
}

const subject = `package m

import (
	"example.com/m/dep"
	"example.com/m/twin"
)

func Dead(u uint) bool { return u < 0 }

func Live(n int) bool { return n < 1 }

func Imported() { dep.A(); twin.A() }

func Generic[T any](u uint) bool { return u < 0 || u < 1 }

func Hidden(n int) int { return max(n, n) }

func Unoptimized(n int) int { return n + 0 }
`

// open returns a Checker for the subject, which an overlay puts in the place of m.go.
func open(ctx context.Context, t *testing.T, flags ...string) *equivalence.Checker {
	const callees = "\n\n//go:noinline\nfunc A() {}\n\n//go:noinline\nfunc B() {}\n"
	dir, temp := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{
		"go.mod": "module example.com/m\n\ngo 1.26\n", "dep/dep.go": "package dep" + callees, "twin/twin.go": "package twin" + callees,
		"m.go": "package m\n", "edited": subject, "overlay.json": `{"Replace": {"m.go": "edited"}}`, "_unseen.go": subject,
		"tagged_test.go": "//go:build tagged\n\npackage m\n\nfunc max(a, b int) int { return a + b }\n",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	g, err := gocmd.Find(t.Context(), dir, append(flags, "-overlay=overlay.json"))
	if err != nil {
		t.Fatal(err)
	}
	p, err := project.Load(t.Context(), g, project.Options{Patterns: []string{"."}, TempDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	checker, err := equivalence.Open(ctx, equivalence.Options{Project: p, Self: os.Args[0], TempDir: temp}, p.Packages[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		err := checker.Close()
		if left, _ := os.ReadDir(temp); err != nil || len(left) > 0 {
			t.Errorf("left behind: %v, %v", left, err)
		}
	})
	return checker
}

func mutant(file, from, to string) *result.Mutant {
	start := max(strings.Index(subject, from), 0)
	return &result.Mutant{File: file, Start: start, End: start + len(from), Original: from, Replacement: to}
}

func TestSameCode(t *testing.T) {
	checker := open(t.Context(), t, "-tags=tagged", "-covermode=set")
	for _, c := range []struct {
		file, from, to string
		same           bool
		problem        string
	}{
		{"m.go", "u < 0 }", "false }", true, ""},
		{"m.go", "return n + 0", "x := n; return x", true, ""},
		{"m.go", "n < 1", "n < 2", false, ""},
		{"m.go", "dep.A()", "dep.B()", false, ""},
		{"m.go", "dep.A(); twin.A()", "twin.A(); dep.A()", false, ""}, // objects number packages in order of use
		{"m.go", "u < 0 ||", "", false, ""},                           // other packages compile it
		{"m.go", "max(n, n)", "n", false, ""},                         // a test file gives max another meaning
		{"_unseen.go", "n + 0", "n", false, ""},                       // like a cgo file, it is not what the compiler reads
		{"m.go", "n < 1", "n < x", false, "undefined: x"},
		{"m.go", "no such text", "", false, "m.go has changed"},
		{"gone.go", "n + 0", "n", false, "gone.go"},
	} {
		same, err := checker.SameCode(t.Context(), mutant(c.file, c.from, c.to))
		if same != c.same || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s for %s in %s: got %t, %v", c.to, c.from, c.file, same, err)
		}
	}
}

func TestTheUsersCompilerFlagsCount(t *testing.T) {
	checker := open(t.Context(), t, "-gcflags=-N")
	for to, want := range map[string]bool{"return (n + 0)": true, "x := n; return x": false} {
		if same, err := checker.SameCode(t.Context(), mutant("m.go", "return n + 0", to)); same != want || err != nil {
			t.Errorf("%s: got %t, %v", to, same, err)
		}
	}
}

func TestAnInterruptFindsNothingEqual(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for name, ctx := range map[string]struct{ open, compare context.Context }{"original": {ended, t.Context()}, "mutant": {t.Context(), ended}} {
		if same, err := open(ctx.open, t).SameCode(ctx.compare, mutant("m.go", "n + 0", "n")); same || !errors.Is(err, context.Canceled) {
			t.Errorf("while compiling the %s: got %t, %v", name, same, err)
		}
	}
}
