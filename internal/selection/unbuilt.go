package selection

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// UnbuiltNotices names the changed files that the patterns seem to cover, but that build constraints leave out of this build. The
// argument built lists the files that are in the build. A file that is left out gets a notice and not an error, since a file for
// another operating system can be judged only there.
func (s *Selector) UnbuiltNotices(roots result.Roots, built []string) (notices []result.Notice) {
	if s.changes == nil {
		return nil
	}
	isBuilt := map[string]bool{}
	for _, file := range built {
		if len(s.changes.In(file)) > 0 {
			isBuilt[fspath.Real(file)] = true
		}
	}
	// The patterns seem to cover a file if it lies beside a built file, or below a pattern that ends in "/...".
	covers := func(file string) bool {
		return slices.ContainsFunc(built, func(other string) bool { return fspath.Real(filepath.Dir(other)) == filepath.Dir(file) }) ||
			slices.ContainsFunc(s.patternTrees(roots), func(tree string) bool {
				rel := fspath.Below(fspath.Real(tree), file)
				return rel != "" && !slices.ContainsFunc(strings.Split(filepath.ToSlash(rel), "/"), isHiddenFromPatterns)
			})
	}
	for _, file := range s.changes.Files() {
		if _, err := os.Stat(file); err != nil || isBuilt[file] || !covers(file) {
			continue
		}
		root := fspath.Nearest(filepath.Dir(file), "go.mod")
		if s.passesGlobs(filepath.ToSlash(fspath.Below(root, file))) {
			notices = append(notices, result.Noticef(result.CodeFileNotBuilt,
				"%s has changed, but was not judged: its build constraints leave it out; pass its tags with -- -tags, or judge it on its own system",
				relativeTo(fspath.Real(s.dir), file)))
		}
	}
	return notices
}
