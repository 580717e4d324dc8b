package proctree

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/gomut/gomut/internal/sys/winjob"
)

// A tree is a job object, which every descendant joins and whose memory Windows limits itself.
type tree struct{ job winjob.Job }

func start(cmd *exec.Cmd, memory uint64) (*tree, error) {
	job, _, err := winjob.Start(memory, func(sys *syscall.SysProcAttr) (*os.Process, error) {
		cmd.SysProcAttr = sys
		err := cmd.Start()
		return cmd.Process, err
	})
	return &tree{job}, err
}

func (*tree) sample(*Usage) error { return nil }

func (t *tree) finish(_ *os.ProcessState, usage *Usage) error {
	spent, err := t.job.Usage()
	usage.CPU, usage.PeakMemory, usage.Leftovers = spent.CPU, spent.PeakMemory, spent.Running
	return errors.Join(err, t.job.Close())
}
