package store

import (
	"errors"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/schemata"
)

// An Extent lists the operators and files of which a run selected every mutant. If a mutant within the extent is missing from
// the run, it no longer exists. If one outside is missing, it may just not have been selected.
type Extent struct {
	Operators []schemata.Operator `json:"operators"`
	// Files has the names, relative to their module's root, of the files that were mutated, by their package's import path.
	Files map[string][]string `json:"files"`
}

// IsPartial reports whether the run selected only some mutants of a file, or was stopped before it had judged them all.
func (r *Run) IsPartial() bool {
	return r.Scope.Extent == nil || slices.ContainsFunc(r.Report.Mutants, func(m result.Mutant) bool { return m.Reason == result.Interrupted })
}

// WouldHold reports whether the run would hold a mutant if that still existed. The file is relative to its module's root.
func (s Scope) WouldHold(id, file, operator string) bool {
	if s.Extent == nil || !slices.Contains(s.Extent.Operators, schemata.Operator(operator)) {
		return false
	}
	for pkg, files := range s.Extent.Files {
		if slices.Contains(files, file) && strings.HasPrefix(id, schemata.IDPrefix(pkg)) {
			return true
		}
	}
	// The file is not in the extent. If it exists, a glob or a build constraint left it out. If it has been deleted, the run
	// would have held its mutants provided that the patterns match its package.
	for module, root := range s.Roots {
		pkg, abs := path.Join(module, path.Dir(file)), filepath.Join(root, filepath.FromSlash(file))
		if strings.HasPrefix(id, schemata.IDPrefix(pkg)) {
			_, err := os.Lstat(abs)
			return errors.Is(err, fs.ErrNotExist) && s.names(pkg, filepath.Dir(abs))
		}
	}
	return false
}

// names reports whether the run's patterns match a package, or would if it had not been deleted.
func (s Scope) names(pkg, dir string) bool {
	patterns := s.Patterns
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	return slices.Contains(s.Packages, pkg) || slices.ContainsFunc(patterns, func(pattern string) bool {
		top, isTree := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		switch {
		case !isTree:
			return pattern == "work"
		case build.IsLocalImport(top):
			return fspath.Within(dir, filepath.Join(s.Dir, top))
		}
		return strings.HasPrefix(pkg+"/", top+"/")
	})
}
