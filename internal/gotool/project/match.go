package project

import (
	"go/build"
	"path/filepath"
	"strings"

	"github.com/gomut/gomut/internal/gotool/pattern"
)

// Matches reports whether a pattern matches the package with the given import path and directory. A pattern that is a relative
// directory, such as ./..., starts at workDir.
func Matches(workDir, pat, importPath, dir string) bool {
	if build.IsLocalImport(filepath.ToSlash(pat)) {
		pat = filepath.Join(workDir, pat)
	}
	if filepath.IsAbs(pat) {
		return pattern.Match(filepath.ToSlash(pat), filepath.ToSlash(dir))
	}
	return pattern.Match(pat, importPath)
}

// GCFlags returns the compiler flags that the user's -gcflags give a package.
func (p *Project) GCFlags(pkg *Package) string { return p.MatchGCFlags(p.Go.Flags.GC, pkg) }

// MatchGCFlags returns the compiler flags that the given values of -gcflags set for a package. As in the go command, only the
// last value that matches counts, and a value without a pattern matches the packages that the user named.
func (p *Project) MatchGCFlags(values []string, pkg *Package) (flags string) {
	for _, value := range values {
		value = strings.TrimSpace(value)
		matches := pkg.Named
		if pat, rest, ok := strings.Cut(value, "="); ok && !strings.HasPrefix(value, "-") {
			value, matches = rest, p.matchesForBuild(strings.TrimSpace(pat), pkg)
		}
		if matches {
			flags = value
		}
	}
	return flags
}

func (p *Project) matchesForBuild(pat string, pkg *Package) bool {
	switch pat {
	case "all":
		return true
	case "std":
		return pkg.Standard
	case "work":
		return !pkg.Standard && pkg.Module.Version == ""
	}
	return Matches(p.Go.Dir, pat, pkg.Path, pkg.Dir)
}
