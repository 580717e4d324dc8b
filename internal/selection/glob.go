package selection

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// globs are patterns that have been checked. A pattern whose last element has no * or ? also matches all files below a directory
// of that name.
type globs []string

func parseGlobs(flag string, patterns []string) (globs, error) {
	var parsed globs
	for _, pattern := range patterns {
		clean := path.Clean(filepath.ToSlash(pattern))
		switch {
		case pattern == "":
			return nil, fault.Usage(result.CodeBadFlag, "%s: the glob is empty", flag)
		case !doublestar.ValidatePattern(clean):
			return nil, fault.Usage(result.CodeBadFlag, "%s %q is not a valid glob; close every [ and {", flag, pattern)
		case path.Base(clean) == "...":
			return nil, fault.Usage(result.CodeBadFlag, "%s %q takes files, not packages; write ** in place of the dots", flag, pattern)
		case filepath.IsAbs(pattern) || !fs.ValidPath(clean):
			return nil, fault.Usage(result.CodeBadFlag, "%s %q must be relative to the module's root and stay inside it, like internal/**/*.go", flag, pattern)
		case clean == ".":
			clean = "**"
		}
		parsed = append(parsed, clean)
	}
	return parsed, nil
}

func (g globs) match(name string) bool {
	return slices.ContainsFunc(g, func(glob string) bool {
		endsInName := !strings.ContainsAny(path.Base(glob), "*?")
		return doublestar.MatchUnvalidated(glob, name) || endsInName && doublestar.MatchUnvalidated(glob+"/**", name)
	})
}

// unmatchedNotices returns a notice for each --include glob that matches nothing on disk. A mistyped glob selects no mutants, and
// the run would otherwise pass every gate in silence.
func (g globs) unmatchedNotices(roots result.Roots) []result.Notice {
	var notices []result.Notice
	for _, glob := range g {
		if len(roots) == 0 || matchesOnDisk(glob, roots) {
			continue
		}
		notice := result.Noticef(result.CodeIdleInclude, "--include %q matches no file; globs start at the module's root", glob)
		if !strings.Contains(glob, "/") {
			notice.Text += fmt.Sprintf(", and %q would match at any depth", "**/"+glob)
		}
		notices = append(notices, notice)
	}
	return notices
}

func matchesOnDisk(glob string, roots result.Roots) bool {
	// This error only stops the walk at the first match.
	found := errors.New("found")
	for _, dir := range roots {
		err := doublestar.GlobWalk(os.DirFS(dir), glob, func(string, fs.DirEntry) error { return found }, doublestar.WithNoFollow())
		if errors.Is(err, found) {
			return true
		}
	}
	return false
}
