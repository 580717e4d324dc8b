package emi

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/tools/emi/prune"
)

// A Defect is a difference that has been confirmed, with the fewest deletions that still show it.
type Defect struct {
	Difference
	Package, Configuration string
	Deletions              []Deletion
	Variants               int    // how many variants showed it
	Dir                    string // holds the patch and the command

	set prune.Set
}

// A Deletion is a statement that must be deleted for a defect to show.
type Deletion struct {
	File string // from the module's root
	Line int
	Text string
}

// These are the files in a defect's directory. docs/emi.md promises their names to users.
const (
	patchFile   = "variant.patch"
	commandFile = "reproduce.sh"
	accountFile = "finding.txt"
	sourceDir   = "_variant" // The underscore keeps ./... from taking it for a package.
)

func (r *tester) writeDefect(set prune.Set, d Difference) (Defect, error) {
	f := Defect{Difference: d, Package: r.suite.Path, Configuration: r.configuration.name, Variants: 1, set: set}
	for _, i := range set {
		s := r.program.Statements[i]
		f.Deletions = append(f.Deletions, Deletion{r.suite.Rel(s.File), s.Line, s.Text})
	}
	id := uint32(xxhash.Sum64(fmt.Append(nil, f.Package, f.Configuration, f.Deletions)))
	f.Dir = filepath.Join(r.out, fmt.Sprintf("%s-%08x", path.Base(f.Package), id))
	if err := r.writeFiles(f); err != nil {
		return f, fmt.Errorf("cannot write a defect in %s; name a writable directory with --out: %w", f.Package, err)
	}
	return f, nil
}

func (r *tester) writeFiles(f Defect) error {
	files, err := r.program.Delete(f.set)
	if err = errors.Join(err, os.MkdirAll(filepath.Join(f.Dir, sourceDir), 0o777)); err != nil {
		return err
	}
	write := func(name, text string) {
		err = errors.Join(err, os.WriteFile(filepath.Join(f.Dir, name), []byte(text), 0o666))
	}
	overlay := gocmd.Overlay{}
	maps.Copy(overlay, r.builder.Project.Go.Flags.Overlay)
	var patch strings.Builder
	for _, file := range slices.Sorted(maps.Keys(files)) {
		name := filepath.Join(sourceDir, filepath.Base(file))
		write(name, string(files[file]))
		overlay[file] = filepath.Join(f.Dir, name)
		rel := r.suite.Rel(file)
		patch.WriteString(udiff.Unified("a/"+rel, "b/"+rel, string(r.program.Source(file)), string(files[file])))
	}
	overlayFlag, overlayErr := overlay.Flag(f.Dir)
	write(patchFile, patch.String())
	write(commandFile, r.script(overlayFlag))
	write(accountFile, f.account(func(text string) string { return text }))
	return errors.Join(err, overlayErr)
}

// script returns a shell script that tests the variant with the go command alone, and changes no file of the user's.
func (r *tester) script(overlayFlag string) string {
	p := r.builder.Project
	flags := p.Go.Flags
	lines := []string{"#!/bin/sh", "# Tests the variant. Without -overlay, it tests the original.", "cd " + shellWords(p.Go.Dir) + " || exit"}
	for _, assignment := range r.configuration.Env {
		lines = append(lines, "export "+shellWords(assignment))
	}
	args := slices.Concat([]string{"go", "test", "-count=1", "-v", "-vet=off", "-ldflags=-s -w", overlayFlag}, flags.Build)
	for _, value := range r.configuration.GC(p, r.suite) {
		args = append(args, "-gcflags="+value)
	}
	if flags.Toolexec != "" {
		lines = append(lines, "# The build cache ignores -toolexec, so use an empty one, or the one named in TOOLEXEC_CACHE.",
			`[ -n "$TOOLEXEC_CACHE" ] || { TOOLEXEC_CACHE=$(mktemp -d) && trap 'rm -rf "$TOOLEXEC_CACHE"' EXIT; } || exit`,
			`export GOCACHE="$TOOLEXEC_CACHE" GOCACHEPROG=`)
		args = append(args, "-toolexec="+flags.Toolexec)
	}
	if flags.Run != "" {
		args = append(args, "-run="+flags.Run)
	}
	if skip := flags.SkipPattern(r.request.Skip); skip != "" {
		args = append(args, "-skip="+skip)
	}
	args = append(args, r.suite.Path)
	if len(flags.Test) > 0 {
		args = slices.Concat(args, []string{"-args"}, flags.Test)
	}
	return strings.Join(append(lines, shellWords(args...)), "\n") + "\n"
}

var needsNoQuotes = regexp.MustCompile(`^[\w./=:,+@-]+$`)

func shellWords(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !needsNoQuotes.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
