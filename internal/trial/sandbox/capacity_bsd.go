//go:build unix && !linux

package sandbox

import "golang.org/x/sys/unix"

func capacity() (memory uint64, processes int) {
	memory, processes = assumedMemory, assumedProcesses
	// The first name is that of macOS. The installed memory is used, since macOS keeps few pages free and their count would say
	// little.
	for _, name := range []string{"hw.memsize", "hw.physmem64", "hw.physmem"} {
		if installed, err := unix.SysctlUint64(name); err == nil {
			memory = installed
			break
		}
	}
	if limit, err := unix.SysctlUint32("kern.maxprocperuid"); err == nil {
		processes = int(limit)
	}
	return memory, processes
}
