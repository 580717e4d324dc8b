package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gomut/gomut/internal/sys/proctree"
	"github.com/gomut/gomut/internal/wire"
)

// A Runner runs one process at a time.
type Runner struct {
	Dir   string      // its own, and always writable
	Temp  string      // likewise, and emptied before each process
	Block *wire.Block // shared with the process

	sandbox      *Sandbox
	tempInfo     fs.FileInfo // Temp as it was made, to notice if a test replaces it
	memory       *sharedMemory
	input        *os.File
	output       *os.File
	starters     map[string]*starter // one for each set of writable paths, since a thread's confinement cannot be undone
	group        int                 // the process group that its processes join; see newGroup
	releaseGroup func()
}

// A Command is a process to run.
type Command struct {
	Path      string
	Args, Env []string
	Dir       string
	Writable  []string // beside the runner's own directories
	// SeesAttempts asks for a DeniedWrite even where the call is bound to fail on this machine, as on a missing file.
	SeesAttempts bool
	// CPUBound says that the process mostly computes, so that it matters little how soon one of its threads runs after it is
	// woken. On Linux it then runs under SCHED_BATCH; see setPolicy.
	CPUBound bool
	// MaxCommit, unless it is zero, is the memory past which Windows refuses an allocation.
	MaxCommit uint64
	// Observe, unless it is nil, is told of each event while the thread that caused it is stopped. If it returns false, that call fails.
	// The calls come one at a time, from another goroutine, and none comes after Run has returned.
	Observe func(Event) bool
}

// Usage is what a process and its descendants have taken so far.
type Usage struct {
	Wall, CPU time.Duration
	Memory    uint64 // the peak, in bytes
	Processes int    // the peak
	// Starved is the time spent waiting for a processor, where the system tells.
	Starved time.Duration
}

// A Status is the state of a process and its descendants while they run.
type Status struct {
	Usage
	Idle bool // they have stopped using a processor, but for brief moments
	// Wanted is zero unless one of the processes is about to reserve more heap. It is then their present memory plus that
	// reservation.
	Wanted uint64
}

// An Exit is how a process ended.
type Exit struct {
	Usage
	Code      int  // -1 after a signal
	Monitored bool // Observe has been told of every event
}

// NewRunner returns the sandbox's runner with the given number.
func (s *Sandbox) NewRunner(number int) (*Runner, error) {
	name := strconv.Itoa(number)
	r := &Runner{Dir: filepath.Join(s.Dir, name), sandbox: s, starters: map[string]*starter{}}
	err := os.Mkdir(r.Dir, 0o700)
	if err == nil {
		r.Temp, err = makeTemp(s.Dir, name)
	}
	if err == nil {
		r.tempInfo, err = os.Lstat(r.Temp)
	}
	if err == nil {
		r.input, err = os.Open(os.DevNull)
	}
	if err == nil {
		r.output, err = createOutput(r.Dir)
	}
	if err == nil {
		r.memory, err = newSharedMemory(s.Dir, blockName(s.Dir, name+"."))
	}
	if err != nil {
		return nil, fmt.Errorf("preparing worker %d: %w", number, err)
	}
	r.Block = r.memory.block
	r.group, r.releaseGroup = newGroup(s.janitor.Path)
	return r, nil
}

// Close releases the runner, and leaves its files to the Sandbox.
func (r *Runner) Close() error {
	r.closeStarters()
	r.releaseGroup()
	return errors.Join(r.input.Close(), r.output.Close(), r.memory.close())
}

func (r *Runner) closeStarters() {
	for _, s := range r.starters {
		s.close()
	}
	clear(r.starters)
}

func (r *Runner) starter(writable []string) (*starter, error) {
	key := strings.Join(writable, "\x00")
	if r.starters[key] == nil {
		s, err := newStarter(slices.Concat([]string{r.Dir, r.Temp}, writable))
		if err != nil {
			return nil, fmt.Errorf("confining tests: %w", err)
		}
		r.starters[key] = s
	}
	return r.starters[key], nil
}

// Run runs c until it exits or mayGoOn says no, and then ends all that it has started.
// It calls mayGoOn from the calling goroutine.
func (r *Runner) Run(ctx context.Context, c Command, mayGoOn func(Status) bool) (Exit, error) {
	if err := errors.Join(ctx.Err(), r.trimOutput(0), r.emptyTemp()); err != nil {
		return Exit{}, err
	}
	starter, err := r.starter(c.Writable)
	if err != nil {
		return Exit{}, err
	}
	watch := starter.monitor.watch(r, c)
	began := time.Now()
	tree, exited, err := r.start(starter, c)
	if err != nil {
		watch.stop()
		return Exit{}, fmt.Errorf("starting a test binary: %w", err)
	}
	s := sampler{tree: tree, began: began, watch: watch}
	end := s.follow(ctx, exited, func(status Status) bool { return r.trimOutput(maxOutput) == nil && mayGoOn(status) })
	wall := time.Since(began)
	_, err = tree.End(proctree.Descendants)
	r.memory.reclaim()
	monitored := watch.stop()
	if err := errors.Join(end.err, err, ctx.Err()); err != nil {
		return Exit{}, err
	}
	usage := s.usage
	usage.Wall, usage.CPU, usage.Processes = wall, max(usage.CPU, end.state.UserTime()+end.state.SystemTime()), max(usage.Processes, 1)
	return Exit{usage, end.state.ExitCode(), monitored}, nil
}

// An ending is what came of waiting for a process.
type ending struct {
	state *os.ProcessState
	err   error
}

// start starts c from the starter's thread, which then waits for it.
func (r *Runner) start(s *starter, c Command) (*proctree.Tree, <-chan ending, error) {
	files, env, done, err := r.memory.handOut([]*os.File{r.input, r.output, r.output}, c.Env)
	if err != nil {
		return nil, nil, err
	}
	defer done()
	var tree *proctree.Tree
	started, exited := make(chan error, 1), make(chan ending, 1)
	s.jobs <- func() {
		if c.CPUBound != s.isCPUBound {
			s.isCPUBound = c.CPUBound
			setPolicy(c.CPUBound)
		}
		var err error
		options := proctree.Options{Group: r.group, Memory: c.MaxCommit, Table: &r.sandbox.table}
		tree, err = proctree.Start(options, func(sys *syscall.SysProcAttr) (*os.Process, error) {
			return os.StartProcess(c.Path, append([]string{c.Path}, c.Args...), &os.ProcAttr{Dir: c.Dir, Env: env, Files: files, Sys: sys})
		})
		started <- err
		if err == nil {
			state, err := tree.Root.Wait()
			exited <- ending{state, err}
		}
	}
	err = <-started
	return tree, exited, err
}
