package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// Patch writes the exact mutant as a diff for git apply, with paths from the git root as git diff has them.
func (w Writer) Patch(m *result.Mutant) error {
	file := w.tree().File(m)
	if err := file.Check(m); err != nil {
		return fmt.Errorf("no patch for mutant %s: %w; run gomut run again", m.ID, err)
	}
	return w.WritePatch(Diff(file.RepoPath, file.Content(), m.Patched(file.Content())))
}

// Diff returns the change of one file as git diff would print it. The argument before is nil if the file is new.
func Diff(repoPath string, before, after []byte) string {
	from, to := gitName("a/"+repoPath), gitName("b/"+repoPath)
	header := fmt.Sprintf("diff --git %s %s\n", from, to)
	if before == nil {
		header, from = header+"new file mode 100644\n", "/dev/null"
	}
	return header + udiff.Unified(from, to, string(before), string(after))
}

// RepoPath returns the name that a patch has for a file of a module.
func (w Writer) RepoPath(module, file string) string {
	return w.tree().File(&result.Mutant{Module: module, File: file}).RepoPath
}

// WritePatch writes a patch to standard output. On a terminal, its control characters are escaped.
func (w Writer) WritePatch(patch string) error {
	if terminal.Interactive(w.Stdout) {
		patch = terminal.Block(patch) + "\n" // Only a pipe or a file needs the exact bytes.
	}
	_, err := fmt.Fprint(w.Stdout, patch)
	return err
}

// gitName quotes a name that would otherwise not read as one word.
func gitName(name string) string {
	if strings.ContainsAny(name, " \t\n\"\\") {
		return strconv.Quote(name)
	}
	return name
}
