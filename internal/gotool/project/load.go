package project

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// Options name the packages.
type Options struct {
	Patterns     []string // default ./..., or all of a workspace at its root
	TestPatterns []string // the packages whose tests judge the mutants; default Patterns
	TempDir      string   // for files that the go command must read
}

// Load lists the packages and reads their sources. It compiles nothing, and keeps no state outside the
// Project, so it can be called again when files have changed.
func Load(ctx context.Context, g *gocmd.Go, o Options) (*Project, error) {
	noModule := g.Env["GOMOD"] == "" || g.Env["GOMOD"] == os.DevNull
	if len(o.Patterns) == 0 {
		o.Patterns = []string{"./..."}
		if noModule && fspath.Real(filepath.Dir(g.Env["GOWORK"])) == fspath.Real(g.Dir) { // At a workspace's root, ./... is an error.
			o.Patterns = []string{"work"}
		}
	}
	if noModule && !filepath.IsAbs(g.Env["GOWORK"]) && slices.ContainsFunc(o.Patterns, func(p string) bool { return strings.HasPrefix(p, ".") }) {
		return nil, fault.Usage(result.CodeNoModule, "no go.mod in %s or above it; run gomut inside a module, name one with -C, or make one with 'go mod init'", g.Dir)
	}
	overlay, err := g.Flags.Overlay.Flag(o.TempDir)
	if err != nil {
		return nil, err
	}
	p := &Project{Go: g, Roots: result.Roots{}}
	// With -cover the go command would list files with coverage counters added, but mutants must be found in the user's own
	// text.
	p.loadFlags = append(slices.Clone(g.Flags.Build), overlay, "-cover=false")
	if p.Packages, p.Suites, err = p.list(ctx, o.Patterns); err != nil {
		return nil, err
	}
	if len(o.TestPatterns) > 0 {
		if p.testPackages, p.Suites, err = p.list(ctx, o.TestPatterns); err != nil {
			return nil, err
		}
	}
	for _, pkg := range p.Packages {
		p.Roots[pkg.Module.Path] = pkg.Module.Dir
	}
	p.keepSources(slices.Concat(p.Packages, linkedBy(p.Suites)))
	return p, nil
}

func (p *Project) load(ctx context.Context, mode packages.LoadMode, tests bool, patterns []string) ([]*packages.Package, error) {
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: p.Go.Dir, Mode: mode, Tests: tests, BuildFlags: p.loadFlags,
		Env: append(p.Go.CommandEnv(), "GOPACKAGESDRIVER=off"),
	}, patterns...)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return loaded, err
}

// list returns the packages that some patterns name, and their suites.
func (p *Project) list(ctx context.Context, patterns []string) (named []*Package, suites []*Suite, err error) {
	if i := slices.IndexFunc(patterns, func(p string) bool { return strings.HasSuffix(p, ".go") }); i >= 0 {
		if info, err := os.Stat(filepath.Join(p.Go.Dir, patterns[i])); err == nil && !info.IsDir() {
			return nil, nil, fault.Usage(result.CodeNoPackage, "%s is a file; name its package, and narrow that with --include", patterns[i])
		}
	}
	const mode = packages.NeedName | packages.NeedFiles | packages.NeedEmbedFiles | packages.NeedImports |
		packages.NeedDeps | packages.NeedModule | packages.NeedForTest
	roots, err := p.load(ctx, mode, true, patterns)
	if err != nil {
		return nil, nil, fault.Usage(result.CodeNoPackage, "the go command cannot list %s: %w", strings.Join(patterns, " "), err)
	}
	if err := p.checkListing(roots, patterns); err != nil {
		return nil, nil, err
	}
	converted := p.convert(roots)
	byPath := map[string]*Package{}
	for _, root := range roots {
		if root.ForTest == "" && !isTestMain(root) {
			byPath[root.PkgPath] = converted[root]
			named = append(named, converted[root])
		}
	}
	for _, pkg := range converted {
		pkg.Named = byPath[pkg.Path] != nil
	}
	for _, root := range roots {
		if isTestMain(root) {
			suite := &Suite{Package: byPath[strings.TrimSuffix(root.ID, ".test")], Links: Closure(slices.Collect(maps.Values(converted[root].Imports))...)}
			suite.execImporters, suite.source = suite.importersOfExec(), p.Source
			suites = append(suites, suite)
		}
	}
	slices.SortFunc(named, func(a, b *Package) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(suites, func(a, b *Suite) int { return cmp.Compare(a.Path, b.Path) })
	return named, suites, nil
}

// isTestMain recognises the package that go test generates, whose one file lies in the build cache.
func isTestMain(pkg *packages.Package) bool {
	return strings.HasSuffix(pkg.ID, ".test") && pkg.Imports["testing/internal/testdeps"] != nil
}

// convert makes a Package of each package in the graph below roots.
func (p *Project) convert(roots []*packages.Package) map[*packages.Package]*Package {
	converted := map[*packages.Package]*Package{}
	for from := range packages.Postorder(roots) {
		to := &Package{
			Path: from.PkgPath, Name: from.Name, Dir: from.Dir, GoFiles: from.GoFiles,
			OtherFiles: slices.Concat(from.OtherFiles, from.EmbedFiles), Imports: map[string]*Package{},
		}
		to.Module, to.Standard = p.moduleOf(from), from.Module == nil
		for path, imported := range from.Imports {
			if converted[imported] != nil {
				to.Imports[path] = converted[imported]
			}
		}
		converted[from] = to
	}
	return converted
}

func (p *Project) moduleOf(pkg *packages.Package) Module {
	m := pkg.Module
	if m == nil {
		return Module{Path: "std", Dir: filepath.Join(p.Go.Env["GOROOT"], "src")}
	}
	module := Module{Path: m.Path, Dir: m.Dir, GoVersion: "go" + cmp.Or(m.GoVersion, "1.16")}
	if module.Dir == "" { // The module is vendored.
		module.Dir = strings.TrimSuffix(pkg.Dir, filepath.FromSlash(strings.TrimPrefix(strings.TrimSuffix(pkg.PkgPath, "_test"), m.Path)))
	} else if source := cmp.Or(m.Replace, m); source.Version != "" {
		module.Version = source.Path + "@" + source.Version
	}
	return module
}
