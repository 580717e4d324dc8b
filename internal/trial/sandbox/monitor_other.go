//go:build !linux || !(amd64 || arm64)

package sandbox

import "errors"

// ReadMemory fills buffer from the memory of a process that is stopped at an [Event]. Here there are no events.
func ReadMemory(int, uint64, []byte) error { return errors.ErrUnsupported }

func monitorThread() *monitor { return nil }

// Seal returns no filter, since this system has no means to keep a process from the network.
func Seal() (call uintptr, filter []uint64) { return 0, nil }
