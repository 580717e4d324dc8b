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
	before, after := gitName("a/"+file.RepoPath), gitName("b/"+file.RepoPath)
	src := file.Content()
	patch := fmt.Sprintf("diff --git %s %s\n", before, after) + udiff.Unified(before, after, string(src), string(m.Patched(src)))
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
