//go:build !linux

package sandbox

// CanConfine reports whether this system can keep a process from writing outside its Writable paths.
func CanConfine() bool { return false }

// MayWrite reports whether this user could write to path outside a sandbox.
// Here the sandbox denies nothing, so what was denied would have been anyway.
func MayWrite(string) bool { return false }

func onMainThread() bool                       { return false }
func confineThread([]string) error             { return nil }
func newGroup(string) (id int, release func()) { return 0, func() {} }
func setBatch(bool)                            {}
func sacrifice(int)                            {}
