package proctree

import (
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/gomut/gomut/internal/sys/winjob"
)

// A Tree is a job object, which every descendant joins and whose memory Windows limits itself.
// It is not safe for concurrent use.
type Tree struct {
	Root *os.Process

	job  winjob.Job
	last winjob.Usage
}

// Start calls start with the attributes that the root of a tree needs.
func Start(o Options, start func(*syscall.SysProcAttr) (*os.Process, error)) (*Tree, error) {
	job, root, err := winjob.Start(o.Memory, start)
	if err != nil {
		return nil, err
	}
	return &Tree{Root: root, job: job}, nil
}

// Add does nothing, since the job knows all its processes.
func (*Tree) Add(int) {}

// Sample measures the tree.
func (t *Tree) Sample(Depth) (Sample, error) {
	spent, err := t.job.Usage()
	return Sample{Taken: time.Now(), CPU: spent.CPU, Memory: spent.PeakMemory, Processes: spent.Running}, err
}

// Kill ends all the processes.
func (t *Tree) Kill() { _ = t.job.Kill() } // End tries again, and reports a failure

// killLargest does nothing, because Windows enforces the job's memory limit by refusing the allocation.
func (*Tree) killLargest() (killed, wasRoot bool) { return false, false }

// End kills what is left once the root has been waited for, and returns how many processes it found running.
func (t *Tree) End(Depth) (stragglers int, err error) {
	t.last, err = t.job.Usage()
	return t.last.Running, errors.Join(err, t.job.Close())
}

// total returns the CPU time and peak memory of a tree that has ended.
func (t *Tree) total(*os.ProcessState) (cpu time.Duration, memory uint64) {
	return t.last.CPU, t.last.PeakMemory
}
