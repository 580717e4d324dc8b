package toolexec

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/gomut/gomut/internal/gotool/pattern"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// A scope says which packages the bare wrapper mutates.
//
// The scope is part of the compiler's ID (see printToolID), so the standard library is rebuilt once for each distinct scope.
// To let most projects share one build, the zero scope means all code that is not standard, downloaded or vendored. Usually
// that is just the main modules. Only where it is not does the scope list their directories.
type scope struct {
	patterns []string // from --packages
	roots    []string // the directories of the main modules, if the zero scope would be wrong
}

// findScope returns the scope for the patterns or, if there are none, for the main modules. It finds the main modules from
// the working directory, which is the same as the go command's.
func findScope(patterns []string) (scope, error) {
	if len(patterns) > 0 {
		return scope{patterns: patterns}, nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return scope{}, err
	}
	roots, replacements, err := mainModules(dir)
	if err != nil {
		return scope{}, err
	}
	for _, root := range roots {
		file, err := parseFile(filepath.Join(root, "go.mod"), modfile.Parse)
		if err != nil {
			return scope{}, err
		}
		replacements = append(replacements, file.Replace...)
		// The zero scope would leave out a main module that is in the module cache or is part of Go itself.
		if isDownloaded(root) || file.Module != nil && (file.Module.Mod.Path == "std" || file.Module.Mod.Path == "cmd") {
			return scope{roots: roots}, nil
		}
	}
	// A replacement without a version is a local directory, which the zero scope would take for a main module.
	if slices.ContainsFunc(replacements, func(r *modfile.Replace) bool { return r.New.Version == "" }) {
		return scope{roots: roots}, nil
	}
	return scope{}, nil
}

// mainModules returns the roots of the main modules as seen from dir, and the replacements in their go.work file.
func mainModules(dir string) (roots []string, replacements []*modfile.Replace, err error) {
	workFile := os.Getenv("GOWORK")
	if root := fspath.Nearest(dir, "go.work"); root != "" && cmp.Or(workFile, "auto") == "auto" {
		workFile = filepath.Join(root, "go.work")
	}
	if !filepath.IsAbs(workFile) {
		if root := fspath.Nearest(dir, "go.mod"); root != "" {
			roots = append(roots, root)
		}
		return roots, nil, nil
	}
	work, err := parseFile(workFile, modfile.ParseWork)
	if err != nil {
		return nil, nil, err
	}
	for _, use := range work.Use {
		roots = append(roots, fspath.From(filepath.Dir(workFile), use.Path))
	}
	return roots, work.Replace, nil
}

// parseFile reads a go.mod or go.work file. It accepts every module version as written.
func parseFile[F any](path string, parse func(string, []byte, modfile.VersionFixer) (F, error)) (F, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return *new(F), err
	}
	return parse(path, text, func(_, version string) (string, error) { return version, nil })
}

// isDownloaded reports whether dir is in the module cache, which it recognises by a directory name such as text@v0.14.0.
func isDownloaded(dir string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(dir), "/"), func(name string) bool {
		_, version, _ := strings.Cut(name, "@v")
		return version != "" && version[0] >= '0' && version[0] <= '9' && strings.Contains(version, ".")
	})
}

// includes reports whether a package is mutated. The function dir returns the package's directory. It reads files to do so,
// and is called only if the answer depends on it.
func (s scope) includes(importPath string, isStandard bool, dir func() string) bool {
	switch {
	case isStandard && pattern.IsRuntime(importPath):
		return false
	case s.patterns != nil:
		return slices.ContainsFunc(s.patterns, func(p string) bool {
			return p == "all" || p == "std" && isStandard || pattern.Match(p, importPath)
		})
	case isStandard && s.roots == nil:
		return false
	}
	path := dir()
	if strings.HasSuffix(filepath.ToSlash(path), "/vendor/"+strings.TrimPrefix(importPath, "vendor/")) {
		return false
	}
	if s.roots == nil {
		return !isDownloaded(path)
	}
	return slices.Contains(s.roots, fspath.Nearest(path, "go.mod"))
}
