package engine

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/wire"
)

// An edit is a patch that the user supplies to [Engine.Try]. A pass judges it as if it were a rebuilt mutant.
type edit struct {
	files  map[string][]byte // the new texts, by absolute path; nil for a file that is removed
	suites []*project.Suite  // the suites that may notice it
}

// Try judges a change to some files, which it gets by their absolute paths. A nil text removes a file.
func (e *Engine) Try(ctx context.Context, files map[string][]byte) (result.Verdict, error) {
	if err := e.refresh(ctx); err != nil {
		return result.Verdict{}, err
	}
	change, first, dirs, err := e.editOf(e.asLoaded(files))
	if err != nil {
		return result.Verdict{}, err
	}
	sheet := newVerdicts([]result.Mutant{{ID: strings.Repeat("0", wire.IDLen), Package: first.Path, Description: "the patch"}})
	if err := e.checkHasTests(sheet); err != nil {
		return result.Verdict{}, err
	}
	defer e.events.subscribe(sheet.listen)()
	if err := e.judgeAll(ctx, sheet, passOptions{method: judge.ByRebuild, edit: change}); err != nil {
		return result.Verdict{}, err
	}
	verdict := sheet.mutants[0].Verdict
	if verdict.Status.Undetected() && len(dirs) > 0 { // If no suite links the changed code, it has not been compiled yet.
		err := e.code.builder.With(change.files).Compile(ctx, dirs)
		if failure, ok := errors.AsType[*gocmd.Failure](err); ok {
			return result.Verdict{Status: result.NotViable, Output: failure.Output}, nil
		}
		return verdict, err
	}
	return verdict, nil
}

// asLoaded respells the paths of some files as the go command spells them. Git resolves symbolic links and the go command does
// not: if /work links to /mnt/work, git's /mnt/work/a.go is /work/a.go in a project that was loaded from /work.
func (e *Engine) asLoaded(files map[string][]byte) map[string][]byte {
	spelt := make(map[string][]byte, len(files))
	for path, text := range files {
		for _, root := range e.Dirs() {
			if rest := fspath.Below(fspath.Real(root), path); rest != "" {
				path = filepath.Join(root, rest)
				break
			}
		}
		spelt[path] = text
	}
	return spelt
}

// editOf checks the changed files and finds the suites that may notice them. It also returns the directories of the changed
// packages, and one package for the edit to belong to, since a pass expects every mutant to have a package.
func (e *Engine) editOf(files map[string][]byte) (change *edit, first *project.Package, dirs []string, err error) {
	p := e.code.project
	change, first = &edit{files: files}, p.Packages[0]
	for _, path := range slices.Sorted(maps.Keys(files)) {
		name, dir := filepath.Base(path), filepath.Dir(path)
		switch {
		case !fspath.Within(path, e.Dirs()...):
			return nil, nil, nil, fault.Usage(result.CodeBadDiff, "the patch changes %s, which lies in no module of the named packages; run gomut in its module", path)
		case name == "go.mod" || name == "go.sum" || name == "go.work":
			return nil, nil, nil, fault.Usage(result.CodeBadDiff, "the patch changes %s; gomut tries only code and data, so leave that file out", name)
		}
		suites := p.Suites // Any test may read a file that is not code.
		if i := slices.IndexFunc(p.Packages, func(pkg *project.Package) bool { return pkg.Dir == dir }); i >= 0 && filepath.Ext(name) == ".go" {
			first, suites, dirs = p.Packages[i], p.SuitesFor(p.Packages[i], e.options.OwnTests), append(dirs, dir)
		}
		for _, suite := range suites {
			if !slices.Contains(change.suites, suite) {
				change.suites = append(change.suites, suite)
			}
		}
	}
	return change, first, slices.Compact(dirs), nil
}
