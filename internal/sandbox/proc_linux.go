package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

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

func allProcesses() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// A status is the part of /proc/PID/stat that matters here; see proc_pid_stat(5).
type status struct {
	parent, group int
	cpu           time.Duration
	resident      uint64
}

func readStatus(pid int) status {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:])) // from the third
	field := func(n int) (value int) {
		if n-3 < len(fields) {
			value, _ = strconv.Atoi(fields[n-3])
		}
		return value
	}
	const clockTick = 10 * time.Millisecond
	return status{
		parent: field(4), group: field(5),
		cpu:      time.Duration(field(14)+field(15)+field(16)+field(17)) * clockTick,
		resident: uint64(field(24)) * uint64(os.Getpagesize()),
	}
}

func holds(pid int, blockName string) bool {
	target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, wire.Descriptor))
	return strings.HasPrefix(target, "/memfd:"+blockName)
}

func (g *group) measure(usage *Usage) {
	const recount = 250 * time.Millisecond
	if usage.Wall-g.counted >= recount {
		g.counted, g.members = usage.Wall, []int{g.pid}
		for _, pid := range allProcesses() {
			if s := readStatus(pid); pid != g.pid && (s.group == g.pid || slices.Contains(g.members, s.parent)) {
				g.members = append(g.members, pid)
			}
		}
		usage.Starved = max(usage.Starved, starvation(g.members))
	}
	var total status
	for _, pid := range g.members {
		s := readStatus(pid)
		total.cpu, total.resident = total.cpu+s.cpu, total.resident+s.resident
	}
	usage.CPU, usage.Memory = max(usage.CPU, total.cpu), max(usage.Memory, total.resident)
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
		holders := slices.DeleteFunc(allProcesses(), func(pid int) bool { return pid == os.Getpid() || !holds(pid, blockName) })
		// Between fork and exec, gomut's own children have all its descriptors, but those close on exec.
		holders = slices.DeleteFunc(holders, closesOnExec)
		if len(holders) == 0 {
			return
		}
		for _, pid := range holders {
			if group := readStatus(pid).group; group > 1 && group != unix.Getpgrp() {
				_ = unix.Kill(-group, unix.SIGKILL)
			}
			_ = unix.Kill(pid, unix.SIGKILL)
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
