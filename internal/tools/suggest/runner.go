package suggest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// A seal is a seccomp filter that keeps a process from the network and from other programs.
type seal struct {
	call   uintptr  // the number of the system call that installs the filter
	filter []uint64 // nil where the system offers none
}

// A runner is the [search.Runner] that runs a binary with schemata and the executor, and without the user's tests.
type runner struct {
	*subject
	binary    string
	dataFiles []string // the files that a program may read, relative to the package's directory
	// The remaining fields come from a first run with no job, which shows what the binary does when it starts.
	cells   map[string]uint32 // the cell of each mutant in the binary, by ID; see [search.Target]
	atStart map[uint32]bool   // the cells that initialisers infect
	usual   trial.Inputs      // the files and environment variables that every process reads
}

var errReachesOut = errors.New("an initialiser uses the network or starts a program")

// newRunner builds the binary for the search, and starts it once to learn which mutants it holds.
func (s *subject) newRunner(ctx context.Context, dataFiles map[string]string) (*runner, error) {
	files := s.ServingFiles(s.pkg.Dir)
	for file := range s.tests {
		files[file] = nil // This leaves the user's test file out of the build.
	}
	binary, err := s.buildSchemata(ctx, s.Builder.With(files))
	if err != nil {
		return nil, err
	}
	r := &runner{subject: s, binary: binary, dataFiles: slices.Collect(maps.Values(dataFiles)), cells: map[string]uint32{}, atStart: map[uint32]bool{}}
	return r, s.workers.with(ctx, func(w *trial.Worker) error {
		_, outcome, err := r.process(ctx, w, "", executor.Batch{Marks: true})
		if err == nil && !outcome.Passed() {
			err = project.DoesNotBuild(fmt.Errorf("it fails to start:\n%s", outcome.Output))
		}
		// The filter is installed after the initialisers have run, and would not close a connection that they have opened.
		if err == nil && (outcome.Effects.SharesState || outcome.Effects.Children) {
			err = errReachesOut
		}
		if err == nil {
			r.readStart(outcome)
		}
		return err
	})
}

// buildSchemata returns a test binary that holds the subject's mutants.
func (s *subject) buildSchemata(ctx context.Context, builder *build.Builder) (string, error) {
	operators := []string{"default"}
	for _, m := range s.targets {
		operators = append(operators, m.Operator)
	}
	slices.Sort(operators[1:])
	instruction := wrapflag.Instruction{Operators: strings.Join(slices.Compact(operators), ",")}
	binaries, err := builder.Schemata(ctx, []*project.Suite{s.suite}, map[string]wrapflag.Instruction{s.pkg.Path: instruction})
	if err == nil && binaries[s.suite] == "" {
		err = project.DoesNotBuild(errors.New("it builds only without schemata"))
	}
	return binaries[s.suite], err
}

// readStart fills in cells, atStart and usual from the run with no job.
func (r *runner) readStart(outcome *trial.Outcome) {
	r.usual = outcome.Inputs
	for record := range wire.Records(outcome.Recording.Events) {
		switch record.Kind {
		case wire.PackageRecord:
			prefix, cell := string(record.Text[:wire.PackageHashLen])+"-", uint32(record.Number)
			for site := range slices.Chunk(record.Text[wire.PackageHashLen:], wire.SiteHashLen) {
				r.cells[prefix+string(site)] = cell
				cell++
			}
		case wire.MarksRecord:
			for cell, marks := range wire.MarkedCells(record.Text) {
				r.atStart[cell] = r.atStart[cell] || marks&wire.Infected != 0
			}
		default:
		}
	}
}

// targets returns a search target for each of the subject's mutants that the binary holds as a schema.
func (r *runner) targets() (targets []search.Target) {
	byFunction := map[string][]*result.Mutant{}
	for i := range r.Report.Mutants {
		m := &r.Report.Mutants[i]
		if _, isHeld := r.cells[m.ID]; isHeld {
			byFunction[m.Function] = append(byFunction[m.Function], m)
		}
	}
	for _, m := range r.subject.targets {
		cell, isHeld := r.cells[m.ID]
		if !isHeld {
			continue
		}
		target := search.Target{Mutant: m, Path: r.pathOf(m), Declaration: r.DeclarationAt(r.pathOf(m), m.Start), Cell: cell, AtStart: r.atStart[cell]}
		// A program that reaches an earlier site is more likely to be on its way to this one, so a later site counts as four
		// times as far away.
		distance := func(other *result.Mutant) int { return max(m.Start-other.Start, 4*(other.Start-m.Start)) }
		for _, other := range slices.SortedStableFunc(slices.Values(byFunction[m.Function]), func(a, b *result.Mutant) int { return distance(a) - distance(b) }) {
			target.Near = append(target.Near, r.cells[other.ID])
		}
		targets = append(targets, target)
	}
	return targets
}

func (s *subject) pathOf(m *result.Mutant) string {
	return filepath.Join(s.pkg.Module.Dir, filepath.FromSlash(m.File))
}

// Run carries out a batch. If a job ends the process, by a hang or a crash, Run starts a new process for the remaining jobs. It
// gives up after mostProcesses, or after mostWithMutant if the batch only looks for a few differences from a mutant.
func (r *runner) Run(ctx context.Context, mutant string, batch executor.Batch) (run search.Run, err error) {
	const mostProcesses, mostWithMutant = 12, 2
	if len(batch.Jobs) == 0 {
		return run, nil
	}
	err = r.workers.with(ctx, func(w *trial.Worker) error {
		began := time.Now()
		for processes := 1; ; processes++ {
			outcomes, outcome, err := r.process(ctx, w, mutant, batch)
			if err != nil {
				return err
			}
			run.Strays = run.Strays || r.strays(w, outcome)
			if len(outcomes) < len(batch.Jobs) && !outcome.Passed() {
				outcomes = append(outcomes, executor.Outcome{Status: statusOf(outcome)})
			}
			run.Outcomes, batch.Jobs = append(run.Outcomes, outcomes...), batch.Jobs[len(outcomes):]
			isLate := batch.Limit > 0 && time.Since(began) > batch.Limit
			if len(batch.Jobs) == 0 || outcome.Passed() || isLate || processes == mostProcesses || batch.Enough > 0 && processes == mostWithMutant {
				return nil
			}
		}
	})
	return run, err
}

// statusOf returns the status of the job during which a process ended.
func statusOf(outcome *trial.Outcome) executor.Status {
	switch {
	case outcome.Code == executor.HangExit || outcome.Failure == result.Clock:
		return executor.Hangs
	case outcome.Code < 0 && outcome.Failure == result.Exit: // The filter ends a process with a signal.
		return executor.Escapes
	}
	return executor.Crashed
}

// process runs the binary once, and returns the outcomes of the finished jobs and that of the process. Under a seal, the binary
// runs in the package's real directory, where the sandbox denies every write and reports it.
func (r *runner) process(ctx context.Context, w *trial.Worker, mutant string, batch executor.Batch) ([]executor.Outcome, *trial.Outcome, error) {
	const patience, longestRun = 150 * time.Millisecond, time.Minute
	batch.Output, batch.Patience = w.File("outcomes"), cmp.Or(batch.Patience, patience)
	batch.FilterCall, batch.Filter = r.seal.call, r.seal.filter
	var encoded bytes.Buffer
	if err := os.Remove(batch.Output); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if err := errors.Join(gob.NewEncoder(&encoded).Encode(batch), os.WriteFile(w.File("batch"), encoded.Bytes(), 0o600)); err != nil {
		return nil, nil, err
	}
	outcome, err := w.Run(ctx, trial.Request{
		Suite: r.suite, Binary: r.binary, Room: trial.Room{InPlace: r.seal.filter != nil, Bare: true}, Limits: trial.Limits{Clock: longestRun, Memory: memoryLimit, Disk: memoryLimit},
		Harness: true, Mutant: mutant, Probe: batch.Marks, Trace: batch.Marks, OnlyArgs: []string{w.File("batch")},
	})
	if err != nil {
		return nil, nil, err
	}
	outcomes := readGobs[executor.Outcome](batch.Output)
	return outcomes[:min(len(outcomes), len(batch.Jobs))], outcome, nil
}

// strays reports whether a process did what a test must not: write outside its own directory, or read what another machine may lack.
func (r *runner) strays(w *trial.Worker, outcome *trial.Outcome) bool {
	for input := range outcome.Inputs {
		_, isUsual := r.usual[input]
		isZone := input.Name == "ZONEINFO" || strings.Contains(input.Name, "zoneinfo")
		isOwn := input.Name == "TMPDIR" || fspath.Within(input.Name, w.File(""), w.TempFile(""))
		if !isUsual && !isZone && !isOwn && !r.isSameEverywhere(input.Name) {
			return true
		}
	}
	return len(outcome.Footprint().Tolerated) > 0 || outcome.Denied != "" || outcome.Effects.SharesState || outcome.Effects.Children
}

// isSameEverywhere reports whether reading a path gives the same result in every checkout: the path lies in the package's
// directory, and is either one of its data files or does not exist.
func (r *runner) isSameEverywhere(path string) bool {
	name := fspath.Below(r.pkg.Dir, path)
	_, err := os.Lstat(path)
	return name != "" && (err != nil || slices.Contains(r.dataFiles, filepath.ToSlash(name)))
}
