package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/trial/scratch"
	"github.com/gomut/gomut/internal/wire"
)

const (
	// Most processes are over before the first tick, and looking at one takes a processor from it.
	tick = 10 * time.Millisecond
	// Past maxOutput the output starts afresh, so that endless printing fills no disk.
	maxOutput = 32 << 20
)

// A Runner runs one process at a time.
type Runner struct {
	Dir   string      // its own, and always writable
	Block *wire.Block // shared with the process

	memory   *sharedMemory
	input    *os.File
	output   *os.File
	starters map[string]*starter // by writable set
}

// A Command is a process to run.
type Command struct {
	Path      string
	Args, Env []string
	Dir       string
	Writable  []string // beside the runner's directory
}

// Usage is what a process and its descendants have taken so far.
type Usage struct {
	Wall, CPU time.Duration
	Memory    uint64 // the peak, in bytes
	Processes int    // the peak
	// Starved is the time spent waiting for a processor, where the system tells.
	Starved time.Duration
}

// An Exit is how a process ended.
type Exit struct {
	Usage
	Code int // -1 after a signal
}

// NewRunner returns the sandbox's runner with the given number.
func (s *Sandbox) NewRunner(number int) (*Runner, error) {
	name := strconv.Itoa(number)
	r := &Runner{Dir: filepath.Join(s.Dir, name), starters: map[string]*starter{}}
	err := os.Mkdir(r.Dir, 0o700)
	if err == nil {
		r.input, err = os.Open(os.DevNull)
	}
	if err == nil {
		r.output, err = os.OpenFile(filepath.Join(r.Dir, "output"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	}
	if err == nil {
		r.memory, err = newSharedMemory(s.Dir, blockName(s.Dir, name+"."))
	}
	if err != nil {
		return nil, fmt.Errorf("preparing worker %d: %w", number, err)
	}
	r.Block = r.memory.block
	return r, nil
}

// Close releases the runner, and leaves its files to the Sandbox.
func (r *Runner) Close() error {
	for _, s := range r.starters {
		close(s.jobs)
	}
	return errors.Join(r.input.Close(), r.output.Close(), r.memory.close())
}

// Run runs c until it exits or mayGoOn says no, and then ends all that it has started.
func (r *Runner) Run(ctx context.Context, c Command, mayGoOn func(Usage) bool) (Exit, error) {
	if err := errors.Join(ctx.Err(), r.trimOutput(0)); err != nil {
		return Exit{}, err
	}
	starter, err := r.starter(c.Writable)
	if err != nil {
		return Exit{}, err
	}
	var (
		g       *group
		state   *os.ProcessState
		began   = time.Now()
		started = make(chan error, 1)
		exited  = make(chan error, 1)
	)
	starter.jobs <- func() {
		var err error
		g, err = startGroup(c, []*os.File{r.input, r.output, r.output}, r.memory)
		if started <- err; err == nil {
			state, err = g.leader.Wait()
			exited <- err
		}
	}
	if err := <-started; err != nil {
		return Exit{}, fmt.Errorf("starting a test binary: %w", err)
	}
	defer g.close()

	var usage Usage
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for interrupted := ctx.Done(); ; {
		select {
		case err := <-exited:
			if err = errors.Join(err, ctx.Err()); err != nil {
				return Exit{}, err
			}
			usage.Wall, usage.CPU = time.Since(began), max(usage.CPU, state.UserTime()+state.SystemTime())
			return Exit{usage, state.ExitCode()}, nil
		case <-interrupted:
			interrupted = nil
			g.kill()
		case <-ticker.C:
			usage.Wall = time.Since(began)
			g.measure(&usage)
			if r.trimOutput(maxOutput) != nil || !mayGoOn(usage) {
				ticker.Stop()
				g.kill()
			}
		}
	}
}

func (r *Runner) trimOutput(limit int64) error {
	info, err := r.output.Stat()
	if err != nil || info.Size() <= limit {
		return err
	}
	return truncate(r.output)
}

// Output returns the start and the end of what the last process printed.
func (r *Runner) Output() string {
	const half = 32 << 10
	info, err := r.output.Stat()
	if err != nil {
		return ""
	}
	text := make([]byte, min(info.Size(), 2*half))
	_, _ = r.output.ReadAt(text, 0) // a short read leaves less to show
	if info.Size() > 2*half {
		_, _ = r.output.ReadAt(text[half:], info.Size()-half)
		text[half] = '\n'
	}
	return string(text)
}

// WholeOutput returns all that is kept of what the last process printed.
func (r *Runner) WholeOutput() ([]byte, error) { return os.ReadFile(r.output.Name()) }

func (r *Runner) starter(writable []string) (*starter, error) {
	key := strings.Join(writable, "\x00")
	if r.starters[key] == nil {
		s, err := newStarter(append([]string{r.Dir}, writable...))
		if err != nil {
			return nil, fmt.Errorf("confining tests: %w", err)
		}
		r.starters[key] = s
	}
	return r.starters[key], nil
}

// removeWhenQuiet outlasts a compiler that is still writing.
func removeWhenQuiet(dir string) (err error) {
	for range 50 {
		if err = scratch.Remove(dir); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}
