package sandbox

import (
	"os"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// CanConfine reports whether this system can keep a process from writing outside its Writable paths.
func CanConfine() bool {
	// The first version denies every rename between directories, which ordinary tests need.
	abi, err := landlock.LandlockGetABIVersion()
	return err == nil && abi >= 2
}

// MayWrite reports whether this user could write to path outside a sandbox.
func MayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }

func onMainThread() bool { return unix.Gettid() == os.Getpid() }

// confineThread uses Landlock's calls directly, since the library's own would confine all of gomut.
func confineThread(writable []string) error {
	if !CanConfine() {
		return nil
	}
	const (
		signalErratum = 1 << 1 // without its fix, the thread could not signal the others, as the Go runtime must
		dirAccess     = landlock.AccessFSRemoveDir | landlock.AccessFSRemoveFile | landlock.AccessFSMakeDir |
			landlock.AccessFSMakeReg | landlock.AccessFSMakeSock | landlock.AccessFSMakeFifo | landlock.AccessFSMakeSym |
			landlock.AccessFSMakeChar | landlock.AccessFSMakeBlock | landlock.AccessFSRefer
	)
	abi, _ := landlock.LandlockGetABIVersion()
	fileAccess := uint64(landlock.AccessFSWriteFile)
	if abi >= 3 {
		fileAccess |= landlock.AccessFSTruncate
	}
	attr := landlock.RulesetAttr{HandledAccessFS: fileAccess | dirAccess}
	if errata, _ := landlock.LandlockGetErrata(); abi >= 6 && errata&signalErratum != 0 {
		attr.Scoped = landlock.ScopeSignal
	}
	ruleset, err := landlock.LandlockCreateRuleset(&attr, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	for _, path := range writable {
		fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			continue // not on this machine
		}
		rule := landlock.PathBeneathAttr{AllowedAccess: fileAccess, ParentFd: fd}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			rule.AllowedAccess |= dirAccess
		}
		err = landlock.LandlockAddPathBeneathRule(ruleset, &rule, 0)
		_ = unix.Close(fd)
		if err != nil {
			return &os.PathError{Op: "allow writes to", Path: path, Err: err}
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	return landlock.LandlockRestrictSelf(ruleset, 0)
}
