package reuse

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/project"
)

// hashOf hashes values by their quoted text.
func hashOf(values ...string) string {
	return strconv.FormatUint(xxhash.Sum64(fmt.Appendf(nil, "%q", values)), 36)
}

// code is what is known of a package's files.
type code struct {
	hash         string
	listsEnviron bool // it may read every variable at once, which leaves no record
}

// codeOf hashes a package's files without their paths. The toolchain's version stands for
// the standard library, and a version for a downloaded module, unless they are mutated.
func (c *Cache) codeOf(pkg *project.Package) code {
	return c.packages.get(pkg, func() code {
		if !pkg.Named && (pkg.Standard || pkg.Module.Version != "") && len(c.project.Go.Flags.Overlay) == 0 {
			return code{hash: hashOf(pkg.Path, pkg.Module.Version)}
		}
		parts, lists := []string{pkg.Path, pkg.Module.GoVersion}, false
		for _, file := range slices.Concat(pkg.GoFiles, pkg.OtherFiles) {
			text, _ := c.project.Go.Flags.Overlay.ReadFile(file) // the build reports what cannot be read
			name, _ := filepath.Rel(pkg.Dir, file)
			parts = append(parts, filepath.ToSlash(name), strconv.FormatUint(xxhash.Sum64(text), 36))
			lists = lists || bytes.Contains(text, []byte("os.Environ("))
		}
		return code{hashOf(parts...), lists}
	})
}

// suiteCode covers all that is linked into a suite, and what sets its GODEBUG defaults and its profile.
func (c *Cache) suiteCode(suite *project.Suite) code {
	return c.suites.get(suite, func() code {
		parts, lists := []string{c.settings, suite.Path, c.digest(openFile(filepath.Join(suite.Dir, "default.pgo")))}, false
		for _, file := range []string{c.project.Go.Env["GOMOD"], c.project.Go.Env["GOWORK"]} {
			parts = append(parts, godebugLines(file))
		}
		for _, path := range slices.Sorted(maps.Keys(suite.Links)) {
			linked := c.codeOf(suite.Links[path])
			parts, lists = append(parts, linked.hash), lists || linked.listsEnviron
		}
		return code{hashOf(parts...), lists}
	})
}

// basis stands for a package and the suites that a verdict on one of its mutants rests on.
func (c *Cache) basis(pkg *project.Package, kind string, suites ...*project.Suite) string {
	parts := []string{c.settings, kind, c.codeOf(pkg).hash}
	for _, suite := range suites {
		parts = append(parts, c.suiteCode(suite).hash)
	}
	return hashOf(parts...)
}

// Fingerprint stands for the settings and all the code of a project, on any machine.
func (c *Cache) Fingerprint() string {
	parts := []string{c.settings}
	for _, pkg := range c.project.Packages {
		parts = append(parts, c.codeOf(pkg).hash)
	}
	for _, suite := range c.project.Suites {
		parts = append(parts, c.suiteCode(suite).hash)
	}
	return hashOf(parts...)
}
