package suggest

import (
	"bytes"
	"context"
	"encoding/gob"
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
	"github.com/gomut/gomut/internal/trial"
)

// prepare builds the binary for the search, and meanwhile collects the seeds that the search starts from.
func (s *subject) prepare(ctx context.Context) (seeds search.Seeds, r *runner, err error) {
	seeds = s.readTests()
	seeds.Files = s.dataFiles()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		seeds.Calls, err = s.record(ctx)
		return err
	})
	group.Go(func() (err error) {
		r, err = s.newRunner(ctx, seeds.Files)
		return err
	})
	err = group.Wait()
	return seeds, r, err
}

// record runs the package's tests, and returns the calls that they make. It runs them in several groups, each for a short while,
// so that one slow test does not use up the time of all the others. Whether they pass does not matter.
func (s *subject) record(ctx context.Context) ([]executor.Recorded, error) {
	const groups, patience = 12, time.Second
	names := s.suite.TestNames()
	if len(names) == 0 {
		return nil, nil
	}
	binary, err := s.Builder.With(s.RecordingFiles(s.pkg.Dir)).Plain(ctx, s.suite)
	if err != nil {
		return nil, ctx.Err() // A test may declare a name that gomut's code uses too. The search works without recorded calls.
	}
	chunks := slices.Collect(slices.Chunk(names, (len(names)+groups-1)/groups))
	calls := make([][]executor.Recorded, len(chunks))
	group, ctx := errgroup.WithContext(ctx)
	for i, tests := range chunks {
		group.Go(func() error {
			return s.workers.with(ctx, func(w *trial.Worker) error {
				_, err := w.Run(ctx, trial.Request{
					Suite: s.suite, Binary: binary, Args: []string{"-test.run=" + gocmd.Exactly(tests)}, Limits: trial.Limits{Clock: patience, Memory: memoryLimit},
				})
				calls[i] = readGobs[executor.Recorded](w.TempFile(catalog.RecordingName))
				return err
			})
		})
	}
	err = group.Wait()
	return slices.Concat(calls...), err
}

// readGobs returns the values in a file, as far as a process that may have been stopped has written them.
func readGobs[T any](path string) (values []T) {
	text, _ := os.ReadFile(path)
	for decoder := gob.NewDecoder(bytes.NewReader(text)); ; {
		var v T
		if decoder.Decode(&v) != nil {
			return values
		}
		values = append(values, v)
	}
}

// readTests returns the seeds that the test files' source gives: their strings, and the names that they call.
func (s *subject) readTests() search.Seeds {
	const longest = 200
	uses, long, called := map[string]int{}, map[string]bool{}, map[string]bool{}
	for _, source := range s.tests {
		var tokens scanner.Scanner
		tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
		previous := ""
		for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
			if kind == token.LPAREN {
				called[previous] = true
			}
			previous = literal
			text, err := strconv.Unquote(literal)
			mayBeMessage := strings.Contains(text, " %") || strings.Count(text, " ") > 6
			switch {
			case kind != token.STRING || err != nil:
			case mayBeMessage || len(text) > longest:
				long[text] = true
			default:
				uses[text]++
			}
		}
	}
	return search.Seeds{Texts: slices.Sorted(maps.Keys(uses)), Uses: uses, Long: long, Called: called}
}

// dataFiles maps the content of each small file in or just below the package's directory to the file's name. If a test passes
// exactly that content to a function, it has probably read the file, and a suggested test can do the same.
func (s *subject) dataFiles() map[string]string {
	const mostEntries, shortest, longest = 1000, 32, 8 << 10
	files, entries := map[string]string{}, 0
	// The search works without data files, so an error is ignored.
	_ = fs.WalkDir(os.DirFS(s.pkg.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch entries++; {
		case err != nil || entries > mostEntries:
			return fs.SkipAll
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || strings.Count(name, "/") > 1):
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && shortest <= info.Size() && info.Size() <= longest && filepath.Ext(name) != ".go" {
			if content, err := os.ReadFile(filepath.Join(s.pkg.Dir, name)); err == nil {
				files[string(content)] = name
			}
		}
		return nil
	})
	return files
}
