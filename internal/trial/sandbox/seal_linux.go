//go:build amd64 || arm64

package sandbox

import (
	"slices"

	"golang.org/x/sys/unix"
)

// Seal returns a seccomp filter for a process to put itself under, with the number of the system call that installs it.
// The filter ends the process at any use of the network, start of a program, or change to a file that Landlock does not cover.
// A mere error would not do, since the process would go on, and a test made from what it did would try the same for real.
// The filter is nil where the sandbox cannot both deny and see a write.
func Seal() (call uintptr, filter []uint64) {
	if !CanConfine() || !CanMonitor() {
		return 0, nil
	}
	// The C library makes its threads with clone3, whose flags no filter can read. A child made that way can start no program.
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
