package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/wire"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/pattern"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/selection"
	"github.com/gomut/gomut/internal/store/reuse"
	"github.com/gomut/gomut/schemata"
)

// loadedCode is the project as it was loaded once, with what has been learnt of its suites since.
type loadedCode struct {
	project *project.Project
	loaded  time.Time
	builder *build.Builder
	cache   *reuse.Cache
	suites  map[*project.Suite]*suite
	// isStale says that a source file was saved after loading began. The binaries may then differ from the code that was
	// hashed, so no verdict or profile is stored.
	isStale bool
}

// An analysis is the mutants of one package.
type analysis struct {
	project.Analysis
	code string // a hash of the package and all that it imports
}

func (e *Engine) load(ctx context.Context) error {
	o, began := e.options, time.Now()
	g, err := gocmd.Find(ctx, o.Dir, o.TestFlags)
	if err != nil {
		return err
	}
	if g.Flags.Toolexec != "" {
		return fault.Usage(result.CodeBadTestFlag, "cannot honour -toolexec: gomut is itself the -toolexec program of its builds; leave it out, also of GOFLAGS")
	}
	if o.files != nil {
		staged, err := build.Stage{Files: o.files}.Write(g, e.self, e.box.Dir)
		if err != nil {
			return err
		}
		g.Flags.Overlay = staged.Overlay
	}
	p, err := project.Load(ctx, g, project.Options{Patterns: o.Patterns, TestPatterns: o.TestPatterns, TempDir: e.box.Dir})
	if err != nil {
		return err
	}
	buildID, err := e.buildID()
	if err != nil {
		return err
	}
	e.hasChanged = false
	e.code = &loadedCode{
		project: p, loaded: began, suites: map[*project.Suite]*suite{},
		builder: &build.Builder{Project: p, Self: e.self, BuildID: buildID, Dir: e.box.Dir},
		cache: reuse.New(p, reuse.Options{
			Settings: []string{o.settings(), buildID}, Confirmation: o.confirmation(), AllKillers: o.AllKillers, Outputs: o.Outputs, Began: began,
		}),
	}
	return nil
}

// settings sums up the options that can change any verdict. confirmation sums up those that say how thoroughly a survivor is
// confirmed, and so can change only the verdict of an undetected mutant.
func (o Options) settings() string     { return fmt.Sprint(o.Method, o.Timeout, o.Memory, o.AllowWrite) }
func (o Options) confirmation() string { return fmt.Sprint(o.Quick, o.WholeSuite) }

func (o Options) operators() string { return cmp.Or(o.Operators, "default") }

// refresh begins a query, with the code as it is now.
func (e *Engine) refresh(ctx context.Context) error {
	e.events.noticed = nil
	e.events.emit(Began{"load"})
	if e.code == nil || e.hasChanged {
		if err := e.load(ctx); err != nil {
			return err
		}
	}
	e.events.emit(Loaded{e.code.project.Roots, e.options.Dir})
	e.events.notify(e.code.project.Go.Flags.Notices...)
	return nil
}

// selectMutants returns what a query selects, and how many generated files its packages have. A caller that is going to judge
// the mutants sets wantsHeadStart, and must call dropHeadStart afterwards.
func (e *Engine) selectMutants(ctx context.Context, q Query, wantsHeadStart bool) (selected *selection.Selection, generated int, err error) {
	o := e.options
	operators, err := schemata.ParseOperators(o.Operators)
	if err != nil {
		return nil, 0, fault.Usage(result.CodeBadFlag, "--operators: %w", err)
	}
	if err := e.refresh(ctx); err != nil {
		return nil, 0, err
	}
	p := e.code.project
	selector, err := selection.New(ctx, q.Selection, o.Dir, q.Stdin)
	if err != nil {
		return nil, 0, err
	}
	before, err := selector.FilesBefore()
	var reached map[string]bool
	if before != nil {
		reached, err = e.reachedByChangedTests(ctx, before, operators, q)
	}
	if err != nil {
		return nil, 0, err
	}
	selector.AddReached(reached)
	packages := e.wantedPackages(q, selector, reached)
	importsAreBuilt := func() {}
	if wantsHeadStart {
		importsAreBuilt = e.startAhead(ctx, q, packages)
	}
	analyse, err := e.prepareAnalysis(ctx, packages, operators)
	if err != nil {
		return nil, 0, err
	}
	importsAreBuilt()
	if err := analyse(); err != nil {
		return nil, 0, err
	}
	var mutants []result.Mutant
	for _, pkg := range packages {
		mutants = append(mutants, e.analyses[pkg.Path].Mutants...)
		generated += e.analyses[pkg.Path].GeneratedFiles
	}
	var fingerprint string
	if q.Selection.Shard != (selection.Shard{}) {
		// Shards run on several machines, each of which may have built gomut for itself. So the fingerprint
		// holds gomut's version, and not the hash of its executable.
		settings := []string{o.settings(), o.confirmation(), o.Version, fmt.Sprint(o.OwnTests, q.Equivalence)}
		fingerprint = reuse.New(p, reuse.Options{Settings: settings, Began: e.code.loaded}).Fingerprint()
	}
	if selected, err = selector.Select(mutants, p.Roots, fingerprint); err != nil {
		return nil, 0, err
	}
	var built []string
	for _, pkg := range p.Packages {
		built = append(built, pkg.GoFiles...)
	}
	e.events.notify(slices.Concat(selected.Notices, selector.UnbuiltNotices(p.Roots, built))...)
	return selected, generated, nil
}

// wantedPackages returns the packages that may hold a selected mutant. The others need not even be parsed.
func (e *Engine) wantedPackages(q Query, selector *selection.Selector, reached map[string]bool) (wanted []*project.Package) {
	ids, isReached := q.Selection.IDs, map[string]bool{}
	for id := range reached {
		// An ID starts with the hash of its package and a hyphen.
		isReached[id[:wire.PackageHashLen+1]] = true
	}
	for _, pkg := range e.code.project.Packages {
		prefix := schemata.IDPrefix(pkg.Path)
		switch {
		case pkg.Standard && pattern.IsRuntime(pkg.Path):
			e.events.notify(result.Noticef(result.CodeRuntimePackage, "%s is part of the Go runtime, which cannot be mutated", pkg.Path))
		case len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, prefix) }):
		case isReached[prefix] || slices.ContainsFunc(pkg.GoFiles, func(file string) bool { return selector.WantsFile(pkg.Module.Dir, pkg.Rel(file)) }):
			wanted = append(wanted, pkg)
		}
	}
	return wanted
}

// analyse finds the mutants of those packages whose code the engine has not seen.
func (e *Engine) analyse(ctx context.Context, packages []*project.Package, operators []schemata.Operator) error {
	analyse, err := e.prepareAnalysis(ctx, packages, operators)
	if err != nil {
		return err
	}
	return analyse()
}

// prepareAnalysis does the first half of analyse, which compiles what the packages import, and returns the second half as a
// function. The split lets selectMutants tell the head start when the imports are built.
func (e *Engine) prepareAnalysis(ctx context.Context, packages []*project.Package, operators []schemata.Operator) (rest func() error, err error) {
	cache := e.code.cache
	unseen := slices.DeleteFunc(slices.Clone(packages), func(pkg *project.Package) bool { return e.analyses[pkg.Path].code == cache.PackageCode(pkg) })
	read, err := e.code.project.Inputs(ctx, unseen)
	return func() error {
		found, err := e.code.project.Mutants(ctx, unseen, read, operators, e.options.LoggingCalls)
		if err != nil {
			return err
		}
		for i, pkg := range unseen {
			e.analyses[pkg.Path] = analysis{found[i], cache.PackageCode(pkg)}
		}
		return nil
	}, err
}
