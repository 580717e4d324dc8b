package reuse

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/gotool/project"
)

// isFixed reports whether a package's version identifies its code, so that its files need not be read. That is so for the
// standard library and downloaded modules, unless the user has named the package or an overlay may replace files.
func (c *Cache) isFixed(pkg *project.Package) bool {
	return !pkg.Named && (pkg.Standard || pkg.Module.Version != "") && len(c.project.Go.Flags.Overlay) == 0
}

// isOutlined reports whether changes to a package are tracked declaration by declaration. That is done for the user's own
// packages, and for any that is mutated.
func isOutlined(pkg *project.Package) bool {
	return pkg.Named || !pkg.Standard && pkg.Module.Version == ""
}

func (c *Cache) outlineOf(pkg *project.Package) *outline.Package {
	return c.outlines.get(pkg, func() *outline.Package {
		var files []outline.File
		for _, name := range pkg.GoFiles {
			text, _ := c.project.Source(name) // The build reports what it cannot read.
			files = append(files, outline.File{Name: name, Text: text})
		}
		return outline.Parse(pkg.Path, files, func(importPath string) string {
			if imported := pkg.Imports[importPath]; imported != nil {
				return imported.Name
			}
			return path.Base(importPath)
		})
	})
}

// Outline returns the outline of all the code that goes into a suite, together with the suite's frame; see frameOf.
func (c *Cache) Outline(suite *project.Suite) *outline.Outline {
	var packages []*outline.Package
	for _, pkg := range suite.Links {
		if isOutlined(pkg) {
			packages = append(packages, c.outlineOf(pkg))
		}
	}
	return outline.Join(c.frameOf(suite), packages)
}

// frameOf returns a suite's frame: all that goes into it other than the Go files of the outlined packages, such as settings,
// dependencies and embedded files. Each value is a hash or a version. Each key is a phrase that names that part to the user
// when it has changed.
func (c *Cache) frameOf(suite *project.Suite) map[string]string {
	frame := map[string]string{"gomut, the toolchain or a flag": c.settings, "a go or godebug line, or default.pgo,": c.runtimeSettings(suite)}
	var dependencies []string
	for _, path := range slices.Sorted(maps.Keys(suite.Links)) {
		switch pkg := suite.Links[path]; {
		case !isOutlined(pkg) && (!pkg.Standard || mayRegister(path) || !c.isFixed(pkg)):
			dependencies = append(dependencies, c.codeOf(pkg))
		case isOutlined(pkg):
			frame["the go line of "+pkg.Module.Path] = pkg.Module.GoVersion
			for _, file := range pkg.OtherFiles {
				name, _ := filepath.Rel(pkg.Module.Dir, file)
				frame[filepath.ToSlash(name)] += c.hashSource(file)
			}
		}
	}
	frame["a dependency"] = hashOf(dependencies...)
	return frame
}

// mayRegister reports whether linking a package of the standard library can change what other code does,
// as image/png does for image.Decode. Other standard packages are left out of the frame, so that a new test can import them
// without invalidating the stored verdicts.
func mayRegister(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	return slices.Contains([]string{"crypto", "image", "expvar"}, top) || slices.Contains([]string{"net/http/pprof", "time/tzdata", "runtime/cgo"}, path)
}

// meaningOf hashes a package as codeOf does, but stays the same when only comments change or lines move. It falls back on
// codeOf if the package can observe line numbers.
func (c *Cache) meaningOf(pkg *project.Package) string {
	if !isOutlined(pkg) || c.outlineOf(pkg).SeesLines {
		return c.codeOf(pkg)
	}
	return strconv.FormatUint(c.outlineOf(pkg).Sum, 36)
}

// meaningOfSuite hashes a suite as [Cache.SuiteCode] does, but stays the same when only comments change or lines move. It falls
// back on SuiteCode if any outlined package asks for line numbers, since it may get those of any other package.
func (c *Cache) meaningOfSuite(suite *project.Suite) string {
	return c.meanings.get(suite, func() string {
		frame := c.frameOf(suite)
		parts := []string{suite.Path}
		for _, part := range slices.Sorted(maps.Keys(frame)) {
			parts = append(parts, part, frame[part])
		}
		for _, path := range slices.Sorted(maps.Keys(suite.Links)) {
			if pkg := suite.Links[path]; isOutlined(pkg) && c.outlineOf(pkg).SeesLines {
				return c.SuiteCode(suite)
			}
			parts = append(parts, c.meaningOf(suite.Links[path]))
		}
		return hashOf(parts...)
	})
}
