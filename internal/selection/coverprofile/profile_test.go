package coverprofile

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

const shop = "example.com/shop"

func contents(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// mark returns the verdict that profile gives to an edit of the bytes [start, end) of src.
func mark(t *testing.T, profile, src string, start, end int) (result.Verdict, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"c.out": profile, "shop.go": src} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p, err := Read(filepath.Join(dir, "c.out"))
	if err != nil {
		return result.Verdict{}, err
	}
	mutants := []result.Mutant{{Module: shop, Package: shop, File: "shop.go", Plain: result.Edit{Start: start, End: end}}}
	err = p.Mark(mutants, result.Roots{shop: dir})
	return mutants[0].Verdict, err
}

func freshProfile(t *testing.T) string {
	name := filepath.Join(t.TempDir(), "c.out")
	cmd := exec.Command("go", "test", "-coverprofile="+name)
	cmd.Dir = "testdata/shop"
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return contents(t, name)
}

func TestMark(t *testing.T) {
	src := contents(t, "testdata/shop/shop.go")
	old := contents(t, "testdata/go1.26.cover")
	profiles := map[string]string{
		"this toolchain": freshProfile(t),
		"go1.26":         old,
		"go1.27":         contents(t, "testdata/go1.27.cover"),
		"crlf and bom":   "\ufeff" + strings.ReplaceAll(old, "\n", "\r\n"),
		"joined":         strings.ReplaceAll(old, " 1\n", " 0\n") + "\n" + old,
	}
	const dead = "not-covered/profile"
	// Each edit runs from the start of from to the end of the next to.
	edits := []struct{ name, from, to, want string }{
		{"initialiser", "10 * 2", "2", ""},
		{"case condition", "n < 0", "0", ""},
		{"condition that ran", "n > limit", "limit", ""},
		{"else if", "n == 7", "7", ""},
		{"branch not taken", "n - 1", "1", dead},
		{"emptied case", "n = -n", "100", dead},
		{"emptied case, from its colon", "\n\t\tn = -n", "100", dead},
		{"closure never called", "n / 3", "3", dead},
		{"statement that makes that closure", "refund :=", "}", ""},
		{"body that ran in part", "{\n\tswitch {", "n * 2\n}", ""},
		{"body that never ran", "{\n\t// Nothing", "return 0\n}", dead},
		{"that body, inside its braces", "\n\t// Nothing", "return 0\n", dead},
		{"insertion in dead code", "+ 5", "", dead},
		{"insertion at the edge of code that ran", "{\n\t\treturn n - 1", "", ""},
	}
	for name, profile := range profiles {
		for _, e := range edits {
			start := strings.Index(src, e.from)
			end := start + strings.Index(src[start:], e.to) + len(e.to)
			if got, err := mark(t, profile, src, start, end); got.Label() != e.want || err != nil {
				t.Errorf("%s, %s: got %q, %v; want %q", name, e.name, got.Label(), err, e.want)
			}
		}
	}
}

func TestMarkLeavesIgnoredMutantsAndUnlistedFiles(t *testing.T) {
	p, err := Read("testdata/go1.26.cover")
	if err != nil {
		t.Fatal(err)
	}
	at := strings.Index(contents(t, "testdata/shop/shop.go"), "+ 5")
	edit := result.Edit{Start: at, End: at + 1}
	mutants := []result.Mutant{
		{Module: shop, Package: shop, File: "shop.go", Plain: edit, Verdict: result.Verdict{Status: result.Ignored}},
		{Module: shop, Package: shop + "/other", File: "other/shop.go", Plain: edit},
	}
	err = p.Mark(mutants, result.Roots{shop: "testdata/shop"})
	if err != nil || mutants[0].Status != result.Ignored || mutants[1].Status != "" {
		t.Errorf("got %q and %q, %v", mutants[0].Status, mutants[1].Status, err)
	}
}

func TestFileWithLineDirectiveIsJudged(t *testing.T) {
	src := strings.Replace(contents(t, "testdata/shop/shop.go"), "func Unused", "//line shop.go:90\nfunc Unused", 1)
	at := strings.Index(src, "+ 5")
	if got, err := mark(t, contents(t, "testdata/go1.26.cover"), src, at, at+1); got.Status != "" || err != nil {
		t.Errorf("got %q, %v", got.Status, err)
	}
}

func TestUnusableProfiles(t *testing.T) {
	src := contents(t, "testdata/shop/shop.go")
	for _, version := range []string{"go1.26", "go1.27"} {
		profile := contents(t, "testdata/"+version+".cover")
		for name, tt := range map[string]struct{ profile, src, want string }{
			"line added":               {profile, "// Package shop.\n" + src, "out of date"},
			"code removed":             {profile, src[:strings.Index(src, "func Unused")], "out of date"},
			"other module":             {strings.ReplaceAll(profile, shop, shop+"ping"), src, "no file of the module " + shop},
			"a block starts elsewhere": {"mode: set\n" + shop + "/shop.go:2.2,2.12 1 0\n", "package p\nfunc F() {}", "out of date"},
			"a block ends elsewhere":   {"mode: set\n" + shop + "/shop.go:2.10,2.3 1 0\n", "package p\nfunc F() {}", "out of date"},
			"past the end of a line":   {"mode: set\n" + shop + "/shop.go:1.20,2.12 1 0\n", "package p\nfunc F() {}", "c.out is out of date"},
			"header only":              {"mode: set\n", src, "lists no code"},
			"test output":              {"ok  \texample.com/shop\t0.01s\n", src, "not a cover profile"},
		} {
			_, err := mark(t, tt.profile, tt.src, 0, 1)
			if fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("%s, %s: got %v, want a usage error with %q", version, name, err, tt.want)
			}
		}
	}
}

func TestEveryMutantOfEveryFileIsMarked(t *testing.T) {
	const src = "package p\nfunc F(c chan int) { select { case <-c: F(c) } }"
	dir := t.TempDir()
	for name, text := range map[string]string{"a.go": src, "b.go": src, "broken.go": "packag", "c.out": "mode: set\np/a.go:2.40,2.45 1 0\np/b.go:2.40,2.45 1 0\np/broken.go:1.1,1.2 1 0\np/gone.go:1.1,1.2 1 0\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p, err := Read(filepath.Join(dir, "c.out"))
	if err != nil {
		t.Fatal(err)
	}
	in := func(file string) result.Mutant {
		return result.Mutant{Module: "std", Package: "p", File: file, Plain: result.Edit{Start: 50, End: 54}}
	}
	mutants, roots := []result.Mutant{in("unlisted.go"), in("a.go"), in("b.go")}, result.Roots{"std": dir}
	if err := p.Mark(mutants, roots); err != nil || mutants[0].Status != "" || mutants[1].Status != result.NotCovered || mutants[2].Status != result.NotCovered {
		t.Errorf("got %+v, %v", mutants, err)
	}
	if err := errors.Join(p.Mark(nil, roots), p.Mark(mutants[:1], result.Roots{"p": dir})); err != nil {
		t.Errorf("with nothing to mark: %v", err)
	}
	if broken, gone := p.Mark([]result.Mutant{in("broken.go")}, roots), p.Mark([]result.Mutant{in("gone.go")}, roots); fault.ExitCode(broken) != 3 || !errors.Is(gone, os.ErrNotExist) {
		t.Errorf("got %v and %v", broken, gone)
	}
	if _, err := Read(filepath.Join(dir, "missing")); fault.ExitCode(err) != 2 || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
