package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
)

func TestPaths(t *testing.T) {
	run := reporttest.Shop(t)
	m := &run.Mutants[0]
	abs := filepath.Join(run.Dir, "cart", "total.go")
	for _, c := range []struct{ name, dir, path, repoPath string }{
		{"module", run.Dir, "cart/total.go", "shop/cart/total.go"},
		{"git root", run.Repo, "shop/cart/total.go", "shop/cart/total.go"},
		{"sibling package", filepath.Join(run.Dir, "pay"), abs, "shop/cart/total.go"},
		{"outside the repository", t.TempDir(), abs, "cart/total.go"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := source.NewTree(run.Roots(), c.dir).File(m)
			reporttest.Equal(t, f.Path, filepath.FromSlash(c.path))
			reporttest.Equal(t, f.RepoPath, c.repoPath)
		})
	}
	t.Run("through a symbolic link", func(t *testing.T) {
		link := filepath.Join(t.TempDir(), "link")
		if err := os.Symlink(run.Dir, link); err != nil {
			t.Skip(err)
		}
		f := source.NewTree(run.Roots(), link).File(m)
		reporttest.Equal(t, filepath.ToSlash(f.Path)+" "+f.RepoPath, "cart/total.go shop/cart/total.go")
	})
}

func TestEqualNamesInUnlocatedModulesStayApart(t *testing.T) {
	tree := source.NewTree(nil, t.TempDir())
	reporttest.Equal(t, tree.File(&result.Mutant{Module: "a", File: "x.go"}).RepoPath, "x.go")
	reporttest.Equal(t, tree.File(&result.Mutant{Module: "b", File: "x.go"}).RepoPath, "b/x.go")
}

func TestFilesOutsideTheModuleAreNotRead(t *testing.T) {
	run := reporttest.New(t)
	m := run.Write("../outside.go", "a < b").Mutate("F", "boundary", "<", "<=", result.Verdict{})
	reporttest.Equal(t, run.Tree().File(m).Holds(m), false)
}

func TestSpanCountsUTF16(t *testing.T) {
	run := reporttest.New(t)
	m := run.Write("a.go", source.BOM+`"é😀" != s`).Mutate("F", "negate", "!=", "==", result.Verdict{})
	reporttest.Equal(t, fmt.Sprint(run.Tree().File(m).Span(m)), "{1 7} {1 9}")
}

func TestDiff(t *testing.T) {
	long := strings.Repeat("x", 150)
	for _, c := range []struct{ name, src, original, replacement, want string }{
		{"indented", "{\n\t\tif a < b {\n}\n", "<", "<=", "- if a < b {\n+ if a <= b {\n"},
		{"deleted line", "a()\n\tb()\nc()\n", "b()", "", "- b()\n"},
		{"CRLF without a final one", "a\r\nb < c", "<", ">", "- b < c\n+ b > c\n"},
		{"two places", "lock()\na()\nb()\nunlock()\n", "lock()\na()\nb()\nunlock()", "a()\nb()", "- lock()\n…\n- unlock()\n"},
		{"many lines", "f {\n1\n2\n3\n4\n}\n", "{\n1\n2\n3\n4\n}", "{}", "- f {\n- 1\n- 2\n… 3 more lines\n+ f {}\n"},
		{"long line", long + "<y\n", "<", ">", "- …" + long[:40] + "<y\n+ …" + long[:40] + ">y\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			run := reporttest.New(t)
			m := run.Write("a.go", c.src).Mutate("F", "any", c.original, c.replacement, result.Verdict{})
			reporttest.Equal(t, run.Tree().File(m).Diff(m, 0).Short().String(), c.want)
		})
	}
}

func TestChangedAndMissingFiles(t *testing.T) {
	run := reporttest.New(t)
	m := run.Write("a.go", "ab < c").Mutate("F", "boundary", "<", "<=", result.Verdict{})
	run.Write("a.go", "\na < c") // the same bytes at the same offset, on another line
	reporttest.Equal(t, fmt.Sprint(run.Tree().File(m).Check(m)), "a.go has changed since the run")
	run.Remove("a.go")
	reporttest.Equal(t, fmt.Sprint(run.Tree().File(m).Check(m)), "a.go cannot be read")
	reporttest.Equal(t, run.Tree().File(m).Diff(m, 3).String(), "- <\n+ <=\n")
}

func TestBodyWithoutItsSource(t *testing.T) {
	m := &result.Mutant{Start: 9, End: 10, Original: "{", Replacement: "{ return 0;", Plain: result.Edit{Start: 9, End: 50, Text: "{ return 0 }"}}
	reporttest.Equal(t, source.NewTree(nil, "").File(m).Diff(m, 0).String(), "- { …\n+ { return 0 }\n")
}
