package diff

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
)

const (
	goFiles        = "*.go" // In a pathspec, * matches slashes too.
	howToUnshallow = "fetch the history with `git fetch --unshallow` (GitHub Actions: `fetch-depth: 0`; GitLab: `GIT_DEPTH: 0`), or pass a diff with --diff-file"
)

// Since returns the changes from the merge base of ref and HEAD to the working tree that holds dir, untracked files included. It
// writes nothing into the repository.
func Since(ctx context.Context, dir, ref string) (*Changes, error) {
	root, err := repository{dir: dir}.line(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fault.Usage(result.CodeNoDiffBase, "--diff needs git and a git working tree; without them, pass a diff with --diff-file: %w", err)
	}
	repo := repository{dir: filepath.FromSlash(root)}
	base, err := repo.mergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "gomut-diff-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if repo, err = repo.withUntracked(ctx, scratch, base); err != nil {
		return nil, err
	}
	// The result must not depend on the user's git configuration. Unlike git diff, git diff-index reads few settings, and the
	// flags override those that it does read.
	patch, err := repo.run(ctx, "", "diff-index", "--patch", "--unified=0", "--find-renames", "-l0",
		"--diff-algorithm=myers", "--indent-heuristic", "--text", "--ignore-cr-at-eol",
		"--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules",
		"--src-prefix=a/", "--dst-prefix=b/", base, "--", goFiles)
	if err != nil {
		return nil, err
	}
	p, err := parse(patch)
	if err != nil {
		return nil, fmt.Errorf("reading git's diff against %s: %w", ref, err)
	}
	return newChanges(p, layout{base: repo.dir, prefixed: true}), nil
}

// A repository runs git commands in dir, with env added to the environment.
type repository struct {
	dir string
	env []string
}

func (r repository) mergeBase(ctx context.Context, ref string) (string, error) {
	if strings.HasPrefix(ref, "-") || strings.Contains(ref, "..") {
		return "", fault.Usage(result.CodeNoDiffBase, "--diff takes one branch, tag or commit, such as origin/main, not %q", ref)
	}
	commit, err := r.line(ctx, "rev-parse", "--verify", "--quiet", ref+"^{commit}")
	if answeredNo(err) {
		if r.isShallow(ctx) {
			return "", fault.Usage(result.CodeNoDiffBase, "--diff: this clone is shallow and does not have %q; fetch that branch, and %s", ref, howToUnshallow)
		}
		return "", fault.Usage(result.CodeNoDiffBase, "--diff: git knows no commit %q; check the name, or fetch it (in CI, a branch is usually origin/NAME)", ref)
	}
	if err != nil {
		return "", fault.Usage(result.CodeNoDiffBase, "--diff %s: %w", ref, err)
	}
	base, err := r.line(ctx, "merge-base", commit, "HEAD")
	if answeredNo(err) {
		if r.isShallow(ctx) {
			return "", fault.Usage(result.CodeNoDiffBase, "--diff: this clone is shallow and lacks the merge base of %s and HEAD; %s", ref, howToUnshallow)
		}
		return "", fault.Usage(result.CodeNoDiffBase, "--diff: %s and HEAD have no merge base; name a branch that this one started from", ref)
	}
	return base, err
}

// answeredNo reports whether git ran a query and found nothing. It exits with 1 for that, and with 128 when it fails.
func answeredNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

func (r repository) isShallow(ctx context.Context) bool {
	answer, err := r.line(ctx, "rev-parse", "--is-shallow-repository")
	return err == nil && answer == "true"
}

// withUntracked returns a view of r whose index, a copy in scratch, also lists the untracked Go files. Git then sees a file that
// was moved without "git mv" as a rename, and not as wholly new. An index entry must name an object, and anyObject is the hash of
// any that exists.
func (r repository) withUntracked(ctx context.Context, scratch, anyObject string) (repository, error) {
	untracked, err := r.run(ctx, "", "ls-files", "-z", "--others", "--exclude-standard", "--", goFiles)
	if err != nil || len(untracked) == 0 {
		return r, err
	}
	index, err := r.line(ctx, "rev-parse", "--git-path", "index")
	if err != nil {
		return r, err
	}
	copied := filepath.Join(scratch, "index")
	if err := copyIndex(fspath.From(r.dir, index), copied); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	// Entries made with --index-info have no file times, so git takes them for out of date and reads the files. It never reads
	// anyObject, and no object has to be written into the repository.
	var entries strings.Builder
	for name := range strings.SplitSeq(string(untracked), "\x00") {
		if strings.HasSuffix(name, ".go") {
			fmt.Fprintf(&entries, "100644 %s\t%s\x00", anyObject, name)
		}
	}
	r.env = []string{"GIT_INDEX_FILE=" + copied}
	_, err = r.run(ctx, entries.String(), "-c", "core.splitIndex=false", "-c", "core.hooksPath="+scratch,
		"update-index", "--add", "--replace", "-z", "--index-info")
	return r, err
}

// copyIndex copies git's index with its modification time. Git compares that time with each entry's, to find the files
// that may have been edited just after they were indexed and must be read again.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// line runs a git command that prints one line, and returns that line.
func (r repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

func (r repository) run(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.dir
	// These variables would change what the pathspec goFiles matches, so they are turned off.
	cmd.Env = slices.Concat(os.Environ(), r.env,
		[]string{"GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0"})
	cmd.Stdin = strings.NewReader(stdin)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		said := strings.TrimRight(": "+stderr.String(), ": \n")
		return nil, fmt.Errorf("git %s: %w%s", strings.Join(args, " "), err, said)
	}
	return out, nil
}
