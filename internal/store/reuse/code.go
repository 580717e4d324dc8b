package reuse

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/sys/textfile"
)

// hashOf hashes values by their quoted text.
func hashOf(values ...string) string {
	return strconv.FormatUint(xxhash.Sum64(fmt.Appendf(nil, "%q", values)), 36)
}

// codeOf hashes a package's files. It uses their names within the package's directory, so the hash is the same in any checkout.
// For the standard library and for downloaded modules, the version takes the place of the files; see isFixed.
func (c *Cache) codeOf(pkg *project.Package) string {
	return c.packages.get(pkg, func() string {
		if c.isFixed(pkg) {
			return hashOf(pkg.Path, pkg.Module.Version)
		}
		parts := []string{pkg.Path, pkg.Module.GoVersion}
		for _, file := range slices.Concat(pkg.GoFiles, pkg.OtherFiles) {
			name, _ := filepath.Rel(pkg.Dir, file)
			parts = append(parts, filepath.ToSlash(name), c.hashSource(file))
		}
		return hashOf(parts...)
	})
}

// PackageCode returns a hash of the settings, a package, and all that it imports.
func (c *Cache) PackageCode(pkg *project.Package) string {
	return c.closures.get(pkg, func() string {
		parts := []string{c.settings, c.codeOf(pkg)}
		for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
			parts = append(parts, c.PackageCode(pkg.Imports[path]))
		}
		return hashOf(parts...)
	})
}

func (c *Cache) hashSource(file string) string {
	text, _ := c.project.Go.Flags.Overlay.ReadFile(file) // the build reports what it needs and cannot read
	return strconv.FormatUint(xxhash.Sum64(text), 36)
}

// SuiteCode returns a hash of the settings, all packages that a suite links, its GODEBUG defaults and its default.pgo file.
func (c *Cache) SuiteCode(suite *project.Suite) string {
	return c.suites.get(suite, func() string {
		parts := []string{c.settings, suite.Path, c.runtimeSettings(suite)}
		for _, path := range slices.Sorted(maps.Keys(suite.Links)) {
			parts = append(parts, c.codeOf(suite.Links[path]))
		}
		return hashOf(parts...)
	})
}

func (c *Cache) runtimeSettings(suite *project.Suite) string {
	env := c.project.Go.Env
	return hashOf(c.hashSource(filepath.Join(suite.Dir, "default.pgo")), godebugLines(env["GOMOD"]), godebugLines(env["GOWORK"]))
}

var godebugLine = regexp.MustCompile(`(?m)^\s*(go\s.*|godebug\s*\([^)]*\)|godebug\s.*)`)

// godebugLines returns the part of go.mod or go.work that changes how a program runs.
func godebugLines(file string) string {
	text, _ := textfile.Read(file) // there may be none
	return strings.Join(godebugLine.FindAllString(string(text), -1), "\n")
}

// SourcesChanged reports whether a file of the built suites was saved between the start of the run and now.
// It first computes the hashes of the code, which are otherwise computed on first use. If a file were edited before that use,
// the verdicts from these binaries would be stored under the hash of the edited code.
func (c *Cache) SourcesChanged(suites []*project.Suite) bool {
	packages := map[*project.Package]struct{}{}
	for _, pkg := range c.project.Packages {
		c.codeOf(pkg)
		packages[pkg] = struct{}{}
	}
	for _, suite := range suites {
		c.SuiteCode(suite)
		c.meaningOfSuite(suite)
		for _, pkg := range suite.Links {
			packages[pkg] = struct{}{}
		}
	}
	for pkg := range packages {
		if !pkg.Named && (pkg.Standard || pkg.Module.Version != "") {
			continue
		}
		for _, file := range slices.Concat(pkg.GoFiles, pkg.OtherFiles) {
			if info, err := os.Stat(file); err == nil && c.isNewer(info) {
				return true
			}
		}
	}
	return false
}

// basis hashes the settings, a package, and the suites that a verdict on one of its mutants rests on. The kind keeps apart
// verdicts that must not stand in for each other, such as a provisional one and a final one.
func (c *Cache) basis(pkg *project.Package, kind string, suites ...*project.Suite) string {
	parts := []string{c.settings, kind, c.meaningOf(pkg)}
	for _, suite := range suites {
		parts = append(parts, c.meaningOfSuite(suite))
	}
	return hashOf(parts...)
}

// Fingerprint returns a hash of the settings and all the code of a project, which is the same on any machine.
func (c *Cache) Fingerprint() string {
	parts := []string{c.settings}
	for _, pkg := range c.project.Packages {
		parts = append(parts, c.codeOf(pkg))
	}
	for _, suite := range c.project.Suites {
		parts = append(parts, c.SuiteCode(suite))
	}
	return hashOf(parts...)
}
