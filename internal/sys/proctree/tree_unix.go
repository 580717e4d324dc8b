//go:build unix

package proctree

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/gomut/gomut/internal/sys/proctable"
)

// An identity tells a process from a later one that is given the same id.
type identity struct {
	pid     int
	started string
}

func identify(p proctable.Process) identity { return identity{p.PID, p.Started} }

// A tree follows the processes of one command: its session, and descendants that left the session.
type tree struct {
	root   int
	memory uint64
	seen   map[identity]bool
	killed map[identity]bool
	// unreaped is the CPU time of orphans, which never reaches the root's resource usage.
	unreaped map[identity]time.Duration
}

func start(cmd *exec.Cmd, memory uint64) (*tree, error) {
	cmd.SysProcAttr = ownSession()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &tree{
		root:     cmd.Process.Pid,
		memory:   memory,
		seen:     map[identity]bool{},
		killed:   map[identity]bool{},
		unreaped: map[identity]time.Duration{},
	}, nil
}

// members returns the tree's live processes.
func (t *tree) members() ([]proctable.Process, error) {
	table, err := proctable.All()
	if err != nil {
		return nil, fmt.Errorf("cannot list processes: %w", err)
	}
	var members []proctable.Process
	inTree := map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range table {
			if !inTree[p.PID] && (p.Session == t.root || t.seen[identify(p)] || inTree[p.Parent]) {
				inTree[p.PID], t.seen[identify(p)], grew = true, true, true
				members = append(members, p)
			}
		}
	}
	for _, p := range members {
		if p.PID != t.root && !inTree[p.Parent] {
			t.unreaped[identify(p)] = p.CPU
		}
	}
	return members, nil
}

// sample records the memory in use. Over the limit it ends the largest process, as the kernel would:
// that is nearly always one mutant's test, and the tool carries on.
func (t *tree) sample(usage *Usage) error {
	members, err := t.members()
	if err != nil {
		return err
	}
	members = slices.DeleteFunc(members, func(p proctable.Process) bool { return t.killed[identify(p)] })
	var total uint64
	for _, p := range members {
		total += p.Resident
	}
	usage.PeakMemory = max(usage.PeakMemory, total)
	if t.memory == 0 || total <= t.memory {
		return nil
	}
	largest := slices.MaxFunc(members, func(a, b proctable.Process) int { return cmp.Compare(a.Resident, b.Resident) })
	t.kill(largest)
	usage.MemoryKills++
	if largest.PID == t.root {
		usage.Ending = MemoryLimit
	}
	return nil
}

func (t *tree) kill(p proctable.Process) {
	t.killed[identify(p)] = true
	_ = syscall.Kill(p.PID, syscall.SIGKILL) // it may have just exited; finish reports one that stays
}

// finish ends the leftovers, again and again since they may be forking, and completes usage.
func (t *tree) finish(state *os.ProcessState, usage *Usage) error {
	const patience = 10 * time.Second
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		members, err := t.members()
		if err != nil {
			return err
		}
		if len(members) == 0 {
			break
		}
		if time.Since(began) > patience {
			return fmt.Errorf("process %d cannot be ended; end it yourself before measuring again", members[0].PID)
		}
		for _, p := range members {
			if !t.killed[identify(p)] {
				usage.Leftovers++
			}
			t.unreaped[identify(p)] = p.CPU
			t.kill(p)
		}
	}
	usage.CPU = state.UserTime() + state.SystemTime()
	for _, cpu := range t.unreaped {
		usage.CPU += cpu
	}
	// The kernel's figure for the largest single process covers peaks between samples.
	if rusage, ok := state.SysUsage().(*syscall.Rusage); ok {
		usage.PeakMemory = max(usage.PeakMemory, uint64(rusage.Maxrss)*maxrssUnit)
	}
	return nil
}
