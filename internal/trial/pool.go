// Package trial runs one test binary once, in a worker's scratch copy, and says how that went.
//
// [Worker.RunWithin] takes a [Request] and returns an [Outcome]. The outcome draws on three sources:
//   - the block, which is memory shared with the process, where the harness records tests, marks and reads (package wire);
//   - the monitor, which reports the use of files, ports and programs, but only on Linux (package sandbox, and observer.go);
//   - the exit status and the output.
//
// While the process runs, a watchdog holds it to its [Limits], and an allowanceGuard to its [Allowance].
package trial

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/trial/scratch"
)

// A Pool is a set of workers, each with its own copy of the project. It is safe for concurrent use.
type Pool struct {
	// Layout says what the copies hold.
	Layout *scratch.Layout

	project    *project.Project
	sandbox    *sandbox.Sandbox
	size       int
	allowWrite []string
	realCaches func() []string // Go's caches, without symbolic links
	modes      *modeGuard
	ports      *portRegistry

	binaries  memo[binaryID, linked]        // for linkedInto
	deadlines memo[*project.Suite, bool]    // for asksDeadline
	modules   memo[string, scratch.Version] // for wholeModule
	tolerated sync.Map                      // of toleratedWrite

	turn sync.Mutex // see turnKeeper

	mu       sync.Mutex
	workers  map[int]*Worker
	writable map[Room][]string // caches writableIn
}

// NewPool prepares to run the given suites. Workers is the user's worker count, and allowWrite lists more
// places where the suites may write.
func NewPool(box *sandbox.Sandbox, p *project.Project, suites []*project.Suite, workers int, allowWrite []string) (*Pool, error) {
	pool := &Pool{
		Layout: scratch.NewLayout(), project: p, sandbox: box, size: max(workers, 1), allowWrite: allowWrite,
		modes: newModeGuard(), ports: newPortRegistry(), workers: map[int]*Worker{}, writable: map[Room][]string{},
	}
	pool.realCaches = sync.OnceValue(func() (dirs []string) {
		for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
			if dir := p.Go.Env[name]; filepath.IsAbs(dir) {
				dirs = append(dirs, fspath.Real(dir))
			}
		}
		return dirs
	})
	seen := map[string]bool{}
	for _, suite := range suites {
		root := suite.Module.Dir
		if !seen[root] && !suite.Standard && scratch.IsSmall(root) {
			pool.Layout.Add(root, scratch.Usual())
		}
		seen[root] = true
		pool.Layout.Add(suite.Dir, scratch.Usual())
	}
	// The first worker shows at once whether this machine can run any.
	if _, err := pool.Worker(0); err != nil {
		return nil, err
	}
	return pool, nil
}

// Worker returns the worker with the given number, which it makes on first use. The number may exceed
// [Pool.Size]; the worker's tests then see it modulo Size, in GOMUT_WORKER.
func (p *Pool) Worker(n int) (*Worker, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.workers[n] == nil {
		runner, err := p.sandbox.NewRunner(n)
		if err != nil {
			return nil, err
		}
		// A watched copy is restored faster, but takes an inotify instance. Linux gives a user 128 of those, and the tests may
		// need some. The workers past the user's count run tests that mostly wait, so they can afford to check every file
		// instead.
		const fewWatchers, manyWatchers = 8, 48
		isWatched := n < min(max(p.size, fewWatchers), manyWatchers)
		p.workers[n] = &Worker{pool: p, number: n, runner: runner, tree: p.Layout.NewCopy(filepath.Join(runner.Dir, "tree"), isWatched)}
	}
	return p.workers[n], nil
}

// Prepare makes the first workers with their copies of the tree, which their first trials would otherwise wait for.
// No trial may run meanwhile. Errors are ignored, since the same step fails again in the first trial, which reports it.
func (p *Pool) Prepare(workers int) {
	for n := range workers {
		if w, err := p.Worker(n); err == nil {
			_ = w.tree.Restore()
		}
	}
}

// Size returns the user's worker count.
func (p *Pool) Size() int { return p.size }

// MaxWorkers returns how many workers there may be without their scratch copies together taking too many files or bytes. It is
// never less than [Pool.Size], and falls as [Pool.Learn] makes the copies larger.
func (p *Pool) MaxWorkers() int {
	const most, allFiles, allBytes = 64, 200_000, 1 << 30
	files, bytes := p.Layout.Size()
	return max(p.size, min(most, allFiles/max(files, 1), int(allBytes/max(bytes, 1))))
}

// HasSharedWritePaths reports whether the user lets tests write to places that all workers share.
func (p *Pool) HasSharedWritePaths() bool { return len(p.allowWrite) > 0 }

// Close releases the workers.
func (p *Pool) Close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.workers {
		w.tree.Close()
		err = errors.Join(err, w.runner.Close())
	}
	return err
}

// Each calls do for every item, in order, on whichever worker is free. It stops at the first error.
func Each[T any](ctx context.Context, p *Pool, items []T, do func(context.Context, *Worker, T) error) error {
	queue := make(chan T, len(items))
	for _, item := range items {
		queue <- item
	}
	close(queue)
	group, ctx := errgroup.WithContext(ctx)
	for n := range min(p.size, len(items)) {
		group.Go(func() error {
			w, err := p.Worker(n)
			if err != nil {
				return err
			}
			for item := range queue {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(ctx, w, item); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// trees returns the directories that hold the user's code.
func (p *Pool) trees() (dirs []string) {
	for _, dir := range p.project.Roots {
		dirs = append(dirs, fspath.Real(dir))
	}
	for _, suite := range p.project.Suites {
		dirs = append(dirs, fspath.Real(suite.Module.Dir))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
