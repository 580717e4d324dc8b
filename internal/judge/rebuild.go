package judge

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// rebuildReason says why a suite's schemata cannot show that a mutant survives, if so.
func rebuildReason(s *probe.Suite, c Case) string {
	switch {
	case s.Links[c.Mutant.Package] != nil && !s.Holds(c.Mutant):
		return "it has no schema in the tests of " + s.Path
	case s.NeedsPlain(c.Mutant):
		return "a test of " + s.Path + " passes only without schemata"
	case s.RunsGo && c.InProgram:
		return "the tests of " + s.Path + " run the go command, and may build a program that holds it"
	}
	return ""
}

func (h *hearing) tryPatchIfNeeded(ctx context.Context, s *probe.Suite) error {
	reason := rebuildReason(s, h.Case)
	if reason == "" {
		return nil
	}
	h.ruling.Note = reason
	return h.tryPatch(ctx, s)
}

// tryPatch builds the suite with the mutant's patch, and runs all of it.
func (h *hearing) tryPatch(ctx context.Context, s *probe.Suite) error {
	m := h.Mutant
	patch := project.Patch{Package: h.Package, File: filepath.Join(h.Package.Module.Dir, filepath.FromSlash(m.File))}
	source, err := h.Overlay.ReadFile(patch.File)
	if err != nil || !m.Matches(source) {
		h.leaveOpen(result.Error, "%s has changed during the run", m.File)
		return nil //nolint:nilerr // the other mutants can go on
	}
	patch.Text = m.Patched(source)
	plain, err := s.Plain(ctx, h.worker)
	if err != nil {
		return err
	}
	h.ruling.Rebuilt = true
	began := time.Now()
	use := func(binary string) error {
		h.Ledger.spend(Rebuilding, began)
		a := attempt{h, plain, nil, func(r *trial.Request) { r.Binary, r.Patch = binary, &patch }}
		if _, err := a.conduct(ctx); err != nil || h.ruling.Status != "" {
			return err
		}
		h.leaveToConfined(plain) // without marks, any mutant may be theirs to detect
		return a.includeFlaky(ctx)
	}
	binary, remove, err := h.Builder.Patch(ctx, s.Suite, patch)
	if err == nil {
		defer remove()
		err = use(binary)
	}
	if h.ruling.Killer != nil {
		h.ruling.Killer = s
	}
	if failure, ok := errors.AsType[*gocmd.Failure](err); ok {
		if h.ruling.Output = failure.Output; failure.IsCompileError() {
			h.ruling.Status = result.NotViable
		} else {
			h.leaveOpen(result.Error, "the go command failed to build the tests of %s", s.Path)
		}
		return nil
	}
	if errors.Is(err, build.ErrCannotPatch) || errors.Is(err, build.ErrSourceChanged) {
		h.leaveOpen(result.Error, "%v", err)
		return nil
	}
	return err
}
