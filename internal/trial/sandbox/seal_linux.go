//go:build amd64 || arm64

package sandbox

import (
	"slices"

	"golang.org/x/sys/unix"
)

// Seal returns a seccomp filter for a process to put itself under, with the number of the system call that installs it.
// The filter ends the process at any use of the network, start of a program, or change to a file that Landlock does not cover.
// Returning an error would not do: gomut suggest, which uses the filter, would record how the code handles that error and write
// a test from it, and that test would make the call for real when the user ran it. The filter is nil where the sandbox cannot
// both deny and see a write.
func Seal() (call uintptr, filter []uint64) {
	if !CanConfine() || !CanMonitor() {
		return 0, nil
	}
	// clone is forbidden unless it makes a thread. clone3 must stay allowed, since the C library makes its threads with it and
	// no filter can read its flags. A child process made that way still cannot start a program.
	rules := []rule{{number: unix.SYS_CLONE, only: []condition{masked(low(0), unix.CLONE_THREAD, 0)}}}
	for _, number := range slices.Concat(olderSealedCalls(), []uint32{
		unix.SYS_SOCKET, unix.SYS_EXECVE, unix.SYS_EXECVEAT, unix.SYS_KILL, unix.SYS_PIDFD_SEND_SIGNAL, unix.SYS_PTRACE, unix.SYS_IO_URING_SETUP,
		unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT, unix.SYS_TRUNCATE,
		unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR,
		unix.SYS_REBOOT, unix.SYS_SETHOSTNAME, unix.SYS_SETTIMEOFDAY, unix.SYS_CLOCK_SETTIME,
	}) {
		rules = append(rules, rule{number: number})
	}
	for _, in := range compile(architecture, rules, unix.SECCOMP_RET_KILL_PROCESS) {
		filter = append(filter, uint64(in.Code)|uint64(in.Jt)<<16|uint64(in.Jf)<<24|uint64(in.K)<<32)
	}
	return unix.SYS_SECCOMP, filter
}
