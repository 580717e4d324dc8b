package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
)

// addPlain returns the action that probes a plain build of a suite. It is added once, and all rebuilt mutants share the
// profile.
func (p *pass) addPlain(s *judge.Suite) *schedule.Action {
	if p.plains[s] != nil {
		return p.plains[s]
	}
	options := probe.Options{Setup: s.Trust.Setup()}
	options.Setup.Binary = ""
	prober := p.prober(nil)
	var profile *probe.Profile
	p.plains[s] = p.scheduler.Add(&schedule.Action{
		Priority: priorityOfBookkeeping(),
		Run: func(ctx context.Context, _ schedule.Grant) (err error) {
			profile, err = prober.Probe(ctx, options)
			return err
		},
		Done: func() {
			s.Plain = &judge.Suite{Suite: s.Suite}
			p.adopt(s.Plain, profile, s.Trust.ExperienceForPlain())
		},
	})
	return p.plains[s]
}

// addRebuild returns the action that builds a suite with a job's patch.
func (p *pass) addRebuild(j *job, s *judge.Suite) *schedule.Action {
	var (
		built  judge.Build
		remove func()
		took   time.Duration
	)
	return p.scheduler.Add(&schedule.Action{
		Priority: priorityOfRebuild(j), Needs: needsOfBuild(),
		Run: func(ctx context.Context, _ schedule.Grant) (err error) {
			began := time.Now()
			built, remove, err = p.rebuild(ctx, j, s.Suite)
			took = time.Since(began)
			return err
		},
		Done: func() {
			p.events.emit(Tried{"rebuilding", took})
			if j.Builds == nil {
				j.Builds = map[*judge.Suite]judge.Build{}
			}
			j.Builds[s] = built
			if remove != nil {
				j.removals = append(j.removals, remove)
			}
		},
	})
}

// rebuild builds a suite with a job's patch, and returns a function that removes the binary. It returns an error only if the
// whole run must end. A failure that concerns only this mutant, such as a compile error, is in built.Failure.
func (p *pass) rebuild(ctx context.Context, j *job, s *project.Suite) (built judge.Build, remove func(), err error) {
	undecided := func(format string, args ...any) result.Verdict {
		return result.Verdict{Status: result.Undecided, Reason: result.Error, Note: fmt.Sprintf(format, args...)}
	}
	if p.edit != nil {
		built.Patch = p.edit.files
		built.Binary, remove, err = p.code.builder.Edited(ctx, s, p.edit.files)
	} else {
		m := j.Mutant
		path := filepath.Join(j.pkg.Module.Dir, filepath.FromSlash(m.File))
		source, readErr := p.code.project.Source(path)
		if readErr != nil || !m.Matches(source) {
			return judge.Build{Failure: undecided("%s has changed during the run", m.File)}, nil, nil //nolint:nilerr // The other mutants can go on.
		}
		built.Patch = map[string][]byte{path: m.Patched(source)}
		built.Binary, remove, err = p.code.builder.Patch(ctx, s, project.Patch{Package: j.pkg, File: path, Text: built.Patch[path]})
	}
	failure, failed := errors.AsType[*gocmd.Failure](err)
	switch {
	case failed && failure.IsCompileError():
		built.Failure = result.Verdict{Status: result.NotViable, Output: failure.Output}
	case failed:
		built.Failure = undecided("the go command failed to build the tests of %s", s.Path)
		built.Failure.Output = failure.Output
	case errors.Is(err, build.ErrCannotPatch) || errors.Is(err, build.ErrSourceChanged):
		built.Failure = undecided("%v", err)
	default:
		return built, remove, err
	}
	return built, nil, nil
}

func (j *job) removeBuilds() {
	for _, remove := range j.removals {
		remove()
	}
	j.removals, j.Builds = nil, nil
}
