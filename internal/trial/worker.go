package trial

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/trial/scratch"
	"github.com/gomut/gomut/internal/wire"
)

// A Worker runs one trial at a time.
type Worker struct {
	pool   *Pool
	number int
	runner *sandbox.Runner
	tree   *scratch.Copy
	envs   map[envKey][]string // caches the environment of the latest trial
}

// A Request describes a trial.
type Request struct {
	Suite    *project.Suite
	Binary   string
	Room     Room
	Limits   Limits
	CPUBound bool // see [sandbox.Command]
	// Isolated has the trial stopped just before it touches anything that another can see. It needs [Pool.CanIsolate].
	Isolated bool

	Skip          []string          // tests to leave out
	ListsSubtests bool              // name the subtests that fail
	FailFast      bool              // stop at the first failure
	Patch         map[string][]byte // files by absolute path, to put into the scratch copy, for tests that build or read the source
	Args          []string          // more flags for the binary
	// OnlyArgs, unless it is nil, stands in for all flags, for a binary that does not hold the user's tests.
	OnlyArgs []string
	// Expect says how far the unmutated run got. A process that exits with status 0 before getting as far has not passed.
	Expect Progress

	// The rest needs a binary with gomut's harness.
	Harness bool
	Mutant  string
	Plan    []string // the tests to run, in order; none for all
	Probe   bool     // record marks
	Trace   bool     // also record the marks of each test separately
	Watch   bool     // notice a failure in a test that never returns

	// LeavesLoops makes a test that loops over a table return before the next row once it has failed, if FailFast is set. The
	// test may then skip code that cleans up.
	LeavesLoops bool

	Turns     []string // tests that no two trials may run at the same time
	Leftovers bool     // say what the tests leave behind for later ones
	Together  bool     // with Leftovers: only for all tests together, which takes far fewer snapshots
}

// Progress is how far a process came.
type Progress struct {
	Started int  // tests; known only with the harness
	Ended   bool // package testing ran to its end
}

// Block returns what the last trial has recorded. The next one overwrites it.
func (w *Worker) Block() *wire.Block { return w.runner.Block }

// WholeOutput returns all that is kept of what the last trial printed.
func (w *Worker) WholeOutput() ([]byte, error) { return w.runner.WholeOutput() }

// Run is [Worker.RunWithin] with no allowance.
func (w *Worker) Run(ctx context.Context, r Request) (*Outcome, error) {
	return w.RunWithin(ctx, r, Allowance{})
}

// RunWithin carries out a trial. Whatever earlier ones did to the scratch copy is undone first.
func (w *Worker) RunWithin(ctx context.Context, r Request, a Allowance) (*Outcome, error) {
	// A trial that is repeated starts several processes, and each is sampled many times. The caller is told only when the state
	// changes.
	if tell := a.Idle; tell != nil {
		wasIdle := false
		a.Idle = func(idle bool) {
			if idle != wasIdle {
				wasIdle = idle
				tell(idle)
			}
		}
	}
	return w.pool.modes.guard(func() (*Outcome, error) { return w.run(ctx, r, a) })
}

func (w *Worker) run(ctx context.Context, r Request, a Allowance) (*Outcome, error) {
	if err := w.tidy(r); err != nil {
		return nil, fmt.Errorf("preparing the scratch copy of %s: %w", r.Suite.Dir, err)
	}
	if err := w.fillBlock(r); err != nil {
		return nil, err
	}
	watch := &watchdog{limits: r.Limits, block: w.Block(), disk: diskGauge{dirs: []string{w.runner.Dir, w.runner.Temp}}}
	watch.turns = turnKeeper{turn: &w.pool.turn}
	guard, seen := &allowanceGuard{allowance: a, watchdog: watch}, &observer{worker: w, request: r}
	exit, err := w.runner.Run(ctx, sandbox.Command{
		Path: r.Binary, Args: w.args(r), Dir: w.dir(r), Env: w.env(r), Writable: w.pool.writableIn(r.Room),
		CPUBound: r.CPUBound, SeesAttempts: r.Room.Bare, MaxCommit: guard.maxCommit(), Observe: seen.observe,
	}, func(status sandbox.Status) bool { return !seen.heldBack.Load() && guard.mayGoOn(status) })
	watch.turns.release()
	seen.clashed = w.pool.ports.release(seen)
	if errors.Is(err, fs.ErrNotExist) && r.Room.Temp != NoTemp {
		return nil, fmt.Errorf("the tests of %s write to the system's temporary directory, where a mutant has deleted gomut's own files; "+
			"have them use t.TempDir, or leave the mutant out: %w", r.Suite.Path, err)
	} else if err != nil {
		return nil, err
	}
	if seen.heldBack.Load() {
		return &Outcome{Usage: exit.Usage, Inputs: Inputs{}, HeldBack: true, Failure: result.Exit}, nil
	}
	outcome := w.outcome(r, exit, watch, seen)
	if guard.ranShort || guard.hitBackstop(outcome.Failure) {
		return &Outcome{Usage: exit.Usage, Inputs: Inputs{}, RanShort: true, Failure: result.Memory}, nil
	}
	if r.Leftovers && !w.addLeftovers(r, outcome) {
		r.Leftovers = false
		return w.run(ctx, r, a)
	}
	if outcome.Passed() && r.Mutant == "" && r.Patch == nil {
		outcome.tolerated = seen.deniedPaths()
		w.pool.tolerate(r.Suite, outcome.tolerated)
	}
	// A TestMain may call m.Run again after a failure, as a retry. With -test.failfast the second call passes without running
	// anything, so this pass means nothing, and the trial is repeated without that flag.
	if r.FailFast && outcome.Passed() && w.sawFailure(r) {
		r.FailFast = false
		return w.run(ctx, r, a)
	}
	return outcome, nil
}

// File returns a path that a trial may write to, and that outlasts it.
func (w *Worker) File(name string) string { return filepath.Join(w.runner.Dir, name) }

// TempFile returns the path of a file in the temporary directory of the last trial. The next one removes it.
func (w *Worker) TempFile(name string) string { return filepath.Join(w.runner.Temp, name) }

func (w *Worker) homeDir() string { return filepath.Join(w.runner.Dir, "home") }

func (w *Worker) dir(r Request) string {
	if r.Room.InPlace {
		return r.Suite.Dir
	}
	return w.tree.Path(r.Suite.Dir)
}

// tidy prepares the worker's directories for a request: it restores the scratch copy, empties the home, and applies any patch.
func (w *Worker) tidy(r Request) error {
	err := w.tree.Restore()
	if r.Room.Home {
		err = errors.Join(err, makeEmpty(w.homeDir()))
	}
	if r.Patch != nil && err == nil {
		err = w.applyPatch(r.Patch)
	}
	return err
}

// applyPatch puts a patch where a test that builds a program will find it. That is the scratch copy and,
// for a test that builds from the user's own directory, an overlay which [Worker.env] passes to the go command.
func (w *Worker) applyPatch(files map[string][]byte) (err error) {
	overlay := gocmd.Overlay{}
	for path, text := range files {
		overlay[path], err = "", errors.Join(err, w.tree.Replace(path, text))
		if text != nil {
			overlay[path] = w.File(fmt.Sprintf("patched%d%s", len(overlay), filepath.Ext(path)))
			err = errors.Join(err, scratch.Remove(overlay[path]), os.WriteFile(overlay[path], text, 0o644))
		}
	}
	_, flagErr := overlay.Flag(w.runner.Dir)
	return errors.Join(err, flagErr)
}

func makeEmpty(dir string) error {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Mode()&0o700 == 0o700 {
		if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
			return nil
		}
	}
	return errors.Join(scratch.Remove(dir), os.Mkdir(dir, 0o700))
}

// fillBlock writes the request for the harness. It refuses a list that does not fit, since a test that is cut from it would not
// run, or not wait for its turn, and the verdict could be wrong.
func (w *Worker) fillBlock(r Request) error {
	plan, turns := strings.Join(r.Plan, "\n"), strings.Join(r.Turns, "\n")
	if len(plan) > wire.MaxPlanBytes || len(turns) > wire.MaxTurnBytes {
		return fmt.Errorf("%s has too many tests: their names may take %d MiB, and those of the tests that use a fixed port %d MiB; "+
			"choose fewer with go test's -run flag", r.Suite.Path, wire.MaxPlanBytes>>20, wire.MaxTurnBytes>>20)
	}
	b := w.Block()
	b.Reset()
	copy(b.Mutant[:], r.Mutant)
	b.PlanLen = uint32(copy(b.Plan[:], plan))
	b.TurnsLen = uint32(copy(b.Turns[:], turns))
	b.Probe, b.Trace, b.Counting = r.Probe, r.Trace, r.Probe
	b.Watch, b.FailFast, b.Leftovers, b.Together = r.Watch, r.FailFast, r.Leftovers, r.Together
	b.LeavesLoops = r.LeavesLoops && r.FailFast
	return nil
}
