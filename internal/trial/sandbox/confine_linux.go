package sandbox

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// This file follows landlock(7). It does not use the go-landlock library, which would confine all of gomut's threads and needs
// cgo.

// CanConfine reports whether this system can keep a process from writing outside its Writable paths.
func CanConfine() bool {
	// Version 1 of Landlock denies every rename between directories, which ordinary tests need.
	return askLandlock(unix.LANDLOCK_CREATE_RULESET_VERSION) >= 2
}

// MayWrite reports whether this user could write to path, or create it, outside a sandbox.
func MayWrite(path string) bool {
	for existing := range fspath.Upward(path) {
		if err := unix.Access(existing, unix.W_OK); !errors.Is(err, unix.ENOENT) {
			return err == nil
		}
	}
	return false
}

func onMainThread() bool { return unix.Gettid() == os.Getpid() }

// askLandlock returns the kernel's Landlock version or its bit set of errata, as the question says. It returns 0 on any error.
func askLandlock(question uintptr) uintptr {
	answer, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, question)
	if errno != 0 {
		return 0
	}
	return answer
}

const dirAccess = unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_MAKE_DIR |
	unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO |
	unix.LANDLOCK_ACCESS_FS_MAKE_SYM | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_REFER

// confineThread denies the calling thread, and all that it starts, every write outside the given paths.
func confineThread(writable []string) error {
	if !CanConfine() {
		return nil
	}
	attr := unix.LandlockRulesetAttr{Handled_access_fs: dirAccess | unix.LANDLOCK_ACCESS_FS_WRITE_FILE}
	if askLandlock(unix.LANDLOCK_CREATE_RULESET_VERSION) >= 3 {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	// Signals to processes outside the sandbox are denied too, but only if the kernel has the fix that lets
	// this thread signal gomut's other threads, as the Go runtime must.
	const threadSignalsFixed = 1 << 1
	if askLandlock(unix.LANDLOCK_CREATE_RULESET_ERRATA)&threadSignalsFixed != 0 {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return os.NewSyscallError("landlock_create_ruleset", errno)
	}
	defer unix.Close(int(ruleset))
	for _, path := range writable {
		if err := allow(ruleset, path, attr.Handled_access_fs); err != nil {
			return err
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return os.NewSyscallError("landlock_restrict_self", errno)
	}
	return nil
}

func allow(ruleset uintptr, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil //nolint:nilerr // not every machine has every path
	}
	defer unix.Close(fd)
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		access &^= dirAccess
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return &os.PathError{Op: "allow writes to", Path: path, Err: errno}
	}
	return nil
}
