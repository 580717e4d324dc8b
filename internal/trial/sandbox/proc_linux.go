package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gomut/gomut/internal/sys/proctable"
	"github.com/gomut/gomut/internal/wire"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func createMemoryFile(_, name string) (*os.File, string, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, "", os.NewSyscallError("memfd_create", err)
	}
	return os.NewFile(uintptr(fd), name), fmt.Sprintf("/proc/self/fd/%d", fd), nil
}

func holds(pid int, blockName string) bool {
	target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, wire.Descriptor))
	return strings.HasPrefix(target, "/memfd:"+blockName)
}

func (g *group) measure(usage *Usage) {
	const recount = 250 * time.Millisecond
	if usage.Wall-g.counted >= recount {
		g.counted, g.members = usage.Wall, []int{g.pid}
		table, _ := proctable.All() // without /proc, only the clock limits a process
		for _, p := range table {
			if p.PID != g.pid && (p.Group == g.pid || slices.Contains(g.members, p.Parent)) {
				g.members = append(g.members, p.PID)
			}
		}
		usage.Starved = max(usage.Starved, starvation(g.members))
	}
	var total Usage
	for _, pid := range g.members {
		p, _ := proctable.Find(pid)
		total.CPU, total.Memory = total.CPU+p.CPU, total.Memory+p.Resident
	}
	usage.CPU, usage.Memory = max(usage.CPU, total.CPU), max(usage.Memory, total.Memory)
}

// starvation returns the longest that a thread has waited for a processor.
func starvation(pids []int) (longest time.Duration) {
	for _, pid := range pids {
		files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
		for _, file := range files {
			var running, waiting time.Duration
			text, _ := os.ReadFile(file)
			_, _ = fmt.Sscan(string(text), &running, &waiting)
			longest = max(longest, waiting)
		}
	}
	return longest
}

// endHolders kills the processes that have inherited shared memory with the given name or prefix, and their groups.
func endHolders(blockName string) {
	for range 1000 { // they may fork meanwhile
		holders, _ := proctable.All()
		// Between fork and exec, gomut's own children have all its descriptors, but those close on exec.
		holders = slices.DeleteFunc(holders, func(p proctable.Process) bool {
			return p.PID == os.Getpid() || !holds(p.PID, blockName) || closesOnExec(p.PID)
		})
		if len(holders) == 0 {
			return
		}
		for _, p := range holders {
			if p.Group > 1 && p.Group != unix.Getpgrp() {
				_ = unix.Kill(-p.Group, unix.SIGKILL)
			}
			_ = unix.Kill(p.PID, unix.SIGKILL)
		}
		time.Sleep(time.Millisecond)
	}
}

func closesOnExec(pid int) bool {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/fdinfo/%d", pid, wire.Descriptor))
	_, after, _ := strings.Cut(string(text), "flags:")
	var flags int
	_, err := fmt.Sscanf(after, "%o", &flags)
	return err != nil || flags&unix.O_CLOEXEC != 0
}
