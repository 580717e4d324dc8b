package project

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// checkListing returns a usage error if a pattern matches no package, and a [DoesNotBuild] error if a package failed to load.
func (p *Project) checkListing(roots []*packages.Package, patterns []string) error {
	hint := "'go list ./...' prints the packages here"
	if filepath.IsAbs(p.Go.Env["GOWORK"]) {
		hint = "the pattern 'work' names all packages of the workspace"
	}
	for _, root := range roots {
		if root.Name == "" && len(root.GoFiles) == 0 && len(root.Errors) > 0 {
			return fault.Usage(result.CodeNoPackage, "no package %s: %s; %s", root.ID, strings.TrimSpace(root.Errors[0].Msg), hint)
		}
	}
	for _, pattern := range patterns {
		if len(roots) == 0 || strings.Contains(pattern, "...") && !slices.ContainsFunc(roots, func(root *packages.Package) bool {
			return Matches(p.Go.Dir, pattern, root.PkgPath, root.Dir)
		}) {
			return fault.Usage(result.CodeNoPackage, "%s matches no package; %s", pattern, hint)
		}
	}
	return loadErrors(roots)
}

// loadErrors returns the first few errors in some packages and their imports, or nil.
func loadErrors(roots []*packages.Package) error {
	var problems []string
	for pkg := range packages.Postorder(roots) {
		for _, e := range pkg.Errors {
			if problem := strings.TrimPrefix(e.Error(), "-: "); !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	if len(problems) > 0 {
		return DoesNotBuild(fmt.Errorf("%s", strings.Join(problems[:min(len(problems), 10)], "\n")))
	}
	return nil
}

// DoesNotBuild explains that the unmutated code has the given errors.
func DoesNotBuild(err error) error {
	return fault.Baseline(result.CodeBuildFails, "the code does not build; fix it so that 'go test' passes, and run gomut again:\n%w", err)
}
