package diff

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result/fault"
)

// A tree is a git repository on the branch "topic", which starts at "main".
type tree struct {
	*testing.T
	dir string
}

// newTree commits a file of 20 lines under each name.
func newTree(t *testing.T, names ...string) tree {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := tree{t, filepath.Join(t.TempDir(), "my repo")}
	for _, name := range names {
		r.write(name, numbered(name))
	}
	r.git("init", "--initial-branch=main")
	r.commit()
	r.git("checkout", "-b", "topic")
	return r
}

func numbered(name string, edited ...int) string {
	var text strings.Builder
	for line := 1; line <= 20; line++ {
		if slices.Contains(edited, line) {
			text.WriteString("edited ")
		}
		fmt.Fprintf(&text, "line %d of %s\n", line, name)
	}
	return text.String()
}

func (r tree) path(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) }

func (r tree) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r tree) write(name, text string) {
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.must(os.WriteFile(r.path(name), []byte(text), 0o644))
}

func (r tree) edit(name string, lines ...int) { r.write(name, numbered(name, lines...)) }

func (r tree) git(args ...string) string {
	r.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir = r.dir
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

func (r tree) commit() {
	r.git("add", "--all")
	r.git("commit", "-m", "change")
}

func (r tree) expect(changes *Changes, want map[string]Lines) {
	r.Helper()
	for name, lines := range want {
		if got := changes.In(r.path(name)); !slices.Equal(got, lines) {
			r.Errorf("%s: changed lines are %v, want %v", name, got, lines)
		}
	}
	if len(changes.byRealPath) != len(want) {
		r.Errorf("got changes %v, want only %v", changes.byRealPath, want)
	}
}

func (r tree) expectSinceMain(from string, want map[string]Lines) {
	r.Helper()
	changes, err := Since(r.Context(), r.path(from), "main")
	r.must(err)
	r.expect(changes, want)
}

func expectUsage(t *testing.T, err error, words ...string) {
	t.Helper()
	if fault.ExitCode(err) != 2 {
		t.Fatalf("got %v, want a usage error", err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

func TestEditsInOneHunk(t *testing.T) {
	r := newTree(t, "a.go", "same.go", "a_test.go", "notes.txt")
	r.edit("a.go", 5, 8)
	r.edit("same.go")
	r.edit("a_test.go", 1)
	r.edit("notes.txt", 1)
	r.expectSinceMain(".", map[string]Lines{"a.go": {5, 8}})
}

func TestCommittedStagedAndUnstagedSinceMergeBase(t *testing.T) {
	r := newTree(t, "a.go", "b.go")
	r.git("checkout", "main")
	r.edit("b.go", 3)
	r.commit()
	r.git("checkout", "topic")
	r.edit("a.go", 1)
	r.commit()
	r.edit("a.go", 1, 10)
	r.git("add", "a.go")
	r.edit("a.go", 1, 10, 20)
	r.expectSinceMain(".", map[string]Lines{"a.go": {1, 10, 20}})
}

func TestModuleBelowGitRoot(t *testing.T) {
	r := newTree(t, "svc/go.mod", "svc/cart/a.go", "lib/b.go")
	r.edit("svc/cart/a.go", 7)
	r.write("lib/new.go", "one\n")
	r.expectSinceMain("svc/cart", map[string]Lines{"svc/cart/a.go": {7}, "lib/new.go": {1}})
}

func TestRename(t *testing.T) {
	r := newTree(t, "staged.go", "plain.go", "untouched.go")
	r.git("mv", "staged.go", "staged2.go")
	r.git("mv", "untouched.go", "untouched2.go")
	r.write("staged2.go", numbered("staged.go", 4))
	r.must(os.Remove(r.path("plain.go")))
	r.write("sub/plain2.go", numbered("plain.go", 9))
	r.expectSinceMain(".", map[string]Lines{"staged2.go": {4}, "sub/plain2.go": {9}})
}

func TestUntrackedFilesCountAndStayUntracked(t *testing.T) {
	r := newTree(t, "a.go")
	r.write(".gitignore", "ignored.go\n")
	r.write("ignored.go", "one\n")
	r.write("empty.go", "")
	r.write("new/b.go", "one\n\nthree")
	state := func() string { return r.git("status", "--porcelain") + r.git("count-objects") }
	before := state()
	r.expectSinceMain(".", map[string]Lines{"new/b.go": {1, 2, 3}})
	if after := state(); after != before {
		t.Errorf("the repository changed from\n%s\nto\n%s", before, after)
	}
}

func TestDeletionsChangeNoLine(t *testing.T) {
	r := newTree(t, "a.go", "gone.go")
	r.must(os.Remove(r.path("gone.go")))
	r.write("a.go", strings.Replace(numbered("a.go", 10), "line 2 of a.go\n", "", 1))
	r.expectSinceMain(".", map[string]Lines{"a.go": {9}})
}

func TestUnusualNames(t *testing.T) {
	r := newTree(t, "größe.go", "with space/日本.go", "b/a b.go")
	r.edit("größe.go", 1)
	r.edit("with space/日本.go", 2)
	r.edit("b/a b.go", 3)
	r.write("новый.go", "one\n")
	r.expectSinceMain(".", map[string]Lines{"größe.go": {1}, "with space/日本.go": {2}, "b/a b.go": {3}, "новый.go": {1}})
}

func TestGitSettingsDoNotMatter(t *testing.T) {
	r := newTree(t, "b/größe.go", "old.go")
	r.git("mv", "old.go", "new.go")
	r.write("b/größe.go", strings.ReplaceAll(numbered("b/größe.go", 5, 8), "\n", "\r\n"))
	r.write("b/untracked.go", "one\n")
	r.write(".gitattributes", "*.go -diff\n")
	for _, setting := range []string{
		"diff.noprefix=true", "diff.mnemonicPrefix=true", "diff.relative=true", "diff.renames=false",
		"diff.context=9", "diff.interHunkContext=9", "diff.suppressBlankEmpty=true", "diff.external=no-such-tool",
		"color.ui=always", "core.quotePath=false", "core.splitIndex=true", "status.showUntrackedFiles=no",
	} {
		key, value, _ := strings.Cut(setting, "=")
		r.git("config", key, value)
	}
	r.git("update-index", "--split-index")
	t.Setenv("GIT_DIFF_OPTS", "--unified=5")
	t.Setenv("GIT_LITERAL_PATHSPECS", "1")
	r.expectSinceMain("b", map[string]Lines{"b/größe.go": {5, 8}, "b/untracked.go": {1}})
}

func TestLinkedWorktreeReachedBySymlink(t *testing.T) {
	r := newTree(t, "a.go")
	worktree, link := filepath.Join(t.TempDir(), "wt"), tree{t, filepath.Join(t.TempDir(), "link")}
	r.git("worktree", "add", worktree)
	if err := os.Symlink(worktree, link.dir); err != nil {
		t.Skip(err)
	}
	link.edit("a.go", 6)
	link.write("new.go", "one\n")
	link.expectSinceMain(".", map[string]Lines{"a.go": {6}, "new.go": {1}})
}

func TestShallowClone(t *testing.T) {
	r := newTree(t, "a.go")
	r.edit("a.go", 2)
	r.commit()
	clone := tree{t, t.TempDir()}
	r.git("clone", "--no-local", "--depth=1", ".", clone.dir)

	_, err := Since(t.Context(), clone.dir, "origin/main")
	expectUsage(t, err, "shallow", `"origin/main"`, "fetch-depth: 0")

	clone.git("fetch", "--depth=1", "origin", "main:main")
	_, err = Since(t.Context(), clone.dir, "main")
	expectUsage(t, err, "shallow", "merge base", "git fetch --unshallow")

	clone.git("fetch", "--unshallow")
	clone.expectSinceMain(".", map[string]Lines{"a.go": {2}})
}

func TestWrongRefs(t *testing.T) {
	r := newTree(t, "a.go")
	r.git("checkout", "--orphan", "unrelated")
	r.edit("a.go", 1)
	r.commit()
	for ref, want := range map[string]string{
		"mian":        `no commit "mian"`,
		"main":        "no merge base",
		"main...HEAD": "one branch, tag or commit",
		"--cached":    "one branch, tag or commit",
	} {
		_, err := Since(t.Context(), r.dir, ref)
		expectUsage(t, err, want)
	}
}

func TestOutsideARepository(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	_, err := Since(t.Context(), dir, "main")
	expectUsage(t, err, "git working tree", "--diff-file")
}
