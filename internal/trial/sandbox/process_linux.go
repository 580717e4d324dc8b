package sandbox

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gomut/gomut/internal/sys/proctable"
	"github.com/gomut/gomut/internal/wire"
)

// newGroup makes a process group for a runner's processes to join, or returns 0 if it cannot. A test binary should not lead its
// own group: a leader cannot call setsid, and under go test the binary is no leader. So the leader is a dummy process that is
// killed at once and not waited for until release. As a zombie, it keeps the group alive and its number from being reused.
func newGroup(program string) (id int, release func()) {
	leader, err := os.StartProcess(program, []string{program, "version"}, &os.ProcAttr{Sys: &syscall.SysProcAttr{Setpgid: true}})
	if err != nil {
		return 0, func() {}
	}
	_ = leader.Kill() // it may have exited by itself
	return leader.Pid, func() { _, _ = leader.Wait() }
}

// preferForOOMKill makes a process, and its later children, the kernel's first choice when the machine runs out of memory.
func preferForOOMKill(pid int) {
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", pid), []byte("1000"), 0) // it may have exited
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
