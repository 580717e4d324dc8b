//go:build !linux

package sandbox

// CanConfine reports whether this system can keep a process from writing outside its Writable paths.
func CanConfine() bool { return false }

// MayWrite reports whether this user could write to path outside a sandbox.
// Callers use it to ask whether the sandbox is to blame for a denied write. Here the sandbox denies nothing, so the answer is
// no.
func MayWrite(string) bool { return false }

func onMainThread() bool                       { return false }
func confineThread([]string) error             { return nil }
func newGroup(string) (id int, release func()) { return 0, func() {} }
func setPolicy(bool)                           {}
func preferForOOMKill(int)                     {}
