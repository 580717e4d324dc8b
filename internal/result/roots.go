package result

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// Roots maps a module's path to its directory on this machine.
type Roots map[string]string

// Abs returns the absolute path of the file that m lies in, or "" if its module is not on this machine.
// A report may come from elsewhere, so a file name that leads out of its module also gives "".
func (r Roots) Abs(m *Mutant) string {
	root, file := r[m.Module], filepath.FromSlash(m.File)
	if root == "" || !filepath.IsLocal(file) {
		return ""
	}
	return filepath.Join(root, file)
}

// Path names m's file for someone whose working directory is dir. The name is relative to dir if the file
// lies below it, and absolute otherwise. For a module that is not on this machine it is relative to the module.
func (r Roots) Path(m *Mutant, dir string) string {
	abs := r.Abs(m)
	if abs == "" {
		return filepath.FromSlash(m.File)
	}
	return cmp.Or(fspath.BelowReal(dir, abs), abs)
}

// Position returns "file:line:column", which terminals and editors make a link of. The file is named as by [Roots.Path].
func (r Roots) Position(m *Mutant, dir string) string {
	return fmt.Sprintf("%s:%d:%d", r.Path(m, dir), m.Line, m.Column)
}
