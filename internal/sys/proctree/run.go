package proctree

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// sampleEvery is the time between two checks of the limits. It is short enough to stop a runaway allocation, and long enough
// not to disturb the timing.
const sampleEvery = 100 * time.Millisecond

// A Command is a program to run, with its limits. A zero limit means none.
type Command struct {
	Args    []string // the executable first
	Dir     string
	Env     []string
	Output  *os.File // a file rather than a pipe, which a leftover process would hold open
	Timeout time.Duration
	Memory  uint64 // bytes, for all the processes together
}

// An Ending says why the command stopped.
type Ending int

// The endings.
const (
	Exited Ending = iota
	TimeLimit
	MemoryLimit
	Interrupted
)

// Usage is what a command and its descendants took.
type Usage struct {
	Ending     Ending
	ExitCode   int // -1 after a signal
	Wall, CPU  time.Duration
	PeakMemory uint64
	// MemoryKills counts the processes ended to keep the tree within its limit.
	MemoryKills int
	// Stragglers counts the processes that were still running after the command itself.
	Stragglers int
}

// Run runs c to its end and then ends whatever it left running.
func Run(ctx context.Context, c Command) (Usage, error) {
	// Linux sends the parent-death signal when the starting thread ends, so keep that thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env = c.Dir, c.Env
	if c.Output != nil {
		cmd.Stdout, cmd.Stderr = c.Output, c.Output
	}
	began := time.Now()
	tree, err := Start(Options{Session: true, Memory: c.Memory}, func(sys *syscall.SysProcAttr) (*os.Process, error) {
		cmd.SysProcAttr = sys
		err := cmd.Start()
		return cmd.Process, err
	})
	if err != nil {
		return Usage{}, err
	}
	exited := make(chan time.Time, 1)
	go func() {
		_ = cmd.Wait() // ProcessState holds the outcome
		exited <- time.Now()
	}()

	var usage Usage
	var sampleErr error
	stop := func(why Ending) {
		if usage.Ending == Exited {
			usage.Ending = why
		}
		_ = cmd.Process.Kill() // fails only if it has just exited
	}
	ticker := time.NewTicker(sampleEvery)
	defer ticker.Stop()
	for interrupted := ctx.Done(); ; {
		select {
		case ended := <-exited:
			usage.Wall, usage.ExitCode = ended.Sub(began), cmd.ProcessState.ExitCode()
			usage.Stragglers, err = tree.End(Orphans)
			cpu, memory := tree.total(cmd.ProcessState)
			usage.CPU, usage.PeakMemory = cpu, max(usage.PeakMemory, memory)
			return usage, errors.Join(sampleErr, err)
		case <-interrupted:
			interrupted = nil
			stop(Interrupted)
		case <-ticker.C:
			if err := enforceMemory(c.Memory, tree, &usage); err != nil {
				sampleErr = err
				stop(Interrupted) // the memory limit can no longer be kept
			}
			if c.Timeout > 0 && time.Since(began) > c.Timeout {
				stop(TimeLimit)
			}
		}
	}
}

// enforceMemory records the memory in use. If that is over the limit, it kills the largest process, as the kernel would. The
// command is a mutation tool, so the largest process is nearly always one mutant's test, and the tool carries on.
func enforceMemory(memory uint64, tree *Tree, usage *Usage) error {
	sample, err := tree.Sample(Orphans)
	usage.PeakMemory = max(usage.PeakMemory, sample.Memory)
	if memory == 0 || sample.Memory <= memory {
		return err
	}
	killed, wasRoot := tree.killLargest()
	if killed {
		usage.MemoryKills++
	}
	if wasRoot {
		usage.Ending = MemoryLimit
	}
	return err
}
