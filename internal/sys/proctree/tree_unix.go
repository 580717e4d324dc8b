//go:build unix

package proctree

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/gomut/gomut/internal/sys/proctable"
)

// An identity tells a process from a later one that is given the same ID.
type identity struct {
	pid     int
	started string
}

func identify(p proctable.Process) identity { return identity{p.PID, p.Started} }

// A Tree keeps track of a root process, the members of its group or session, and their descendants, even those that leave the
// group. It is not safe for concurrent use.
type Tree struct {
	Root *os.Process

	options Options
	began   time.Time
	members map[int]proctable.Process // by ID, as they were last seen
	killed  map[identity]bool
	// unreaped holds the CPU time of the processes that have lost their parent. No process of the tree waits for them, so their
	// time is missing from the root's resource usage.
	unreaped map[identity]time.Duration
}

// Start calls start with the attributes that the root of a tree needs. On Linux the root is killed when the
// calling thread ends, so the caller must keep that thread.
func Start(o Options, start func(*syscall.SysProcAttr) (*os.Process, error)) (*Tree, error) {
	sys := &syscall.SysProcAttr{Setsid: o.Session, Setpgid: !o.Session, Pgid: o.Group}
	endWithParent(sys)
	root, err := start(sys)
	if err != nil {
		return nil, err
	}
	o.Group, o.Table = cmp.Or(o.Group, root.Pid), cmp.Or(o.Table, new(proctable.Cache))
	return &Tree{
		Root: root, options: o, began: time.Now(),
		members: map[int]proctable.Process{root.Pid: {PID: root.Pid}},
		killed:  map[identity]bool{}, unreaped: map[identity]time.Duration{},
	}, nil
}

// Add tells the tree of a live process that belongs to it, which saves the search.
func (t *Tree) Add(pid int) {
	if _, known := t.members[pid]; !known {
		t.members[pid] = proctable.Process{PID: pid}
	}
}

// isKnown reports whether p is a member. The start times must match too, unless the member's has not been read yet.
func (t *Tree) isKnown(p proctable.Process) bool {
	known, ok := t.members[p.PID]
	return ok && (known.Started == "" || known.Started == p.Started)
}

// pick returns the tree's processes in a table.
func (t *Tree) pick(table []proctable.Process) map[int]proctable.Process {
	picked := map[int]proctable.Process{}
	for grew := true; grew; {
		before := len(picked)
		for _, p := range table {
			_, isChild := picked[p.Parent]
			if isChild || t.isKnown(p) || p.Group == t.options.Group || p.Session == t.Root.Pid {
				picked[p.PID] = p
			}
		}
		grew = len(picked) > before
	}
	return picked
}

// Sample measures the tree. It leaves out the memory of processes that it has killed.
func (t *Tree) Sample(depth Depth) (Sample, error) {
	sample, err := t.refresh(depth, tableAge)
	if err != nil {
		return sample, fmt.Errorf("cannot list processes: %w", err)
	}
	for _, p := range t.members {
		if _, hasParent := t.members[p.Parent]; !hasParent && p.PID != t.Root.Pid {
			t.unreaped[identify(p)] = p.CPU
		} else {
			sample.CPU += p.CPU
		}
		if !t.killed[identify(p)] {
			sample.Memory += p.Resident
			sample.Processes++
			sample.Runnable = sample.Runnable || p.Runnable
		}
	}
	sample.CPU += t.unreapedCPU()
	return sample, nil
}

func (t *Tree) unreapedCPU() (total time.Duration) {
	for _, cpu := range t.unreaped {
		total += cpu
	}
	return total
}

// Kill ends the root and its process group at once. Processes that have left the group are ended by [Tree.End].
func (t *Tree) Kill() {
	// Each of these fails only if there is nothing left to kill.
	_ = syscall.Kill(-t.options.Group, syscall.SIGKILL)
	_ = t.Root.Kill()
}

func (t *Tree) kill(p proctable.Process) {
	t.killed[identify(p)] = true
	_ = syscall.Kill(p.PID, syscall.SIGKILL) // it may have just exited; End reports one that stays
}

// killLargest ends the process that had the most memory in the last sample, and reports whether that was the root.
func (t *Tree) killLargest() (killed, wasRoot bool) {
	alive := slices.DeleteFunc(slices.Collect(maps.Values(t.members)), func(p proctable.Process) bool { return t.killed[identify(p)] })
	largest := slices.MaxFunc(alive, func(a, b proctable.Process) int { return cmp.Compare(a.Resident, b.Resident) })
	t.kill(largest)
	return true, largest.PID == t.Root.Pid
}

// End kills what is left once the root has been waited for, and returns how many processes it found running.
// At a depth below Orphans it costs next to nothing for a root that was never seen to have children.
func (t *Tree) End(depth Depth) (stragglers int, err error) {
	const patience = 10 * time.Second
	defer t.Kill()
	delete(t.members, t.Root.Pid)
	// The processes may be forking, so look again until none is left.
	for began := time.Now(); depth == Orphans || len(t.members) > 0; time.Sleep(time.Millisecond) {
		if _, err := t.refresh(depth, 0); err != nil {
			return stragglers, fmt.Errorf("cannot list processes: %w", err)
		}
		if len(t.members) == 0 {
			break
		}
		t.Kill()
		for _, p := range t.members {
			if time.Since(began) > patience {
				return stragglers, fmt.Errorf("process %d cannot be ended; end it yourself, and run gomut again", p.PID)
			}
			if !t.killed[identify(p)] {
				stragglers++
			}
			t.unreaped[identify(p)] = p.CPU
			t.kill(p)
		}
	}
	return stragglers, nil
}

// total returns the CPU time and peak memory of a tree that has ended. The memory is the kernel's figure for the largest single
// process, which catches a peak between two samples.
func (t *Tree) total(root *os.ProcessState) (cpu time.Duration, memory uint64) {
	if rusage, ok := root.SysUsage().(*syscall.Rusage); ok {
		memory = uint64(rusage.Maxrss) * maxrssUnit
	}
	return root.UserTime() + root.SystemTime() + t.unreapedCPU(), memory
}
