//go:build amd64 || arm64

package sandbox

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// rules lists the system calls that the monitor looks at.
//
// The starter's own thread is under the filter too, so no rule may pick a call that it makes while the monitor's
// goroutine might be unable to run. That rules out clone and execve: Go makes both while it holds up the garbage
// collector. A shell would also take an interrupted fork for a failed one.
func rules() []rule {
	return slices.Concat(growthRules(), fileRules(), olderFileRules(), socketRules())
}

// heapArena is the unit in which the Go runtime reserves its heap on 64-bit Linux.
const heapArena = 64 << 20

// growthRules picks the calls by which a process tree grows: the start of a program, and a reservation of Go heap.
func growthRules() []rule {
	// gomut's own heap reservations must not be stopped: the Go runtime makes them while it holds a lock that the monitor
	// needs, so gomut would deadlock. The filter tells them apart by address. They lie side by side around own, the high half
	// of an address in gomut's heap. Another process puts its heap at a random address, which is seldom within 64 GiB of that.
	const near = 16 // in units of 4 GiB
	own := uint32(uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, 1<<17)))) >> 32)
	return []rule{
		// Since execve cannot be picked, a new program is recognised by a call in its start-up code. The C libraries call
		// set_tid_address. The Go runtime calls sched_getaffinity with a buffer of 8192 bytes, a size that is peculiar to it.
		// It repeats that call later on another thread, so the rule also requires the buffer to lie in the top quarter of the
		// address space, where the first thread's stack is.
		{unix.SYS_SET_TID_ADDRESS, nil, (*call).announce},
		{unix.SYS_SCHED_GETAFFINITY, []condition{equals(low(1), 8192), outside(high(2), 0, uint32(firstStack()>>32)/4*3)}, (*call).announce},
		// The Go runtime reserves heap as anonymous memory with no access, in whole arenas, at an address of its own choice.
		{unix.SYS_MMAP, []condition{
			equals(low(2), unix.PROT_NONE), equals(low(3), unix.MAP_ANONYMOUS|unix.MAP_PRIVATE), masked(low(1), heapArena-1, 0),
			not(equals(high(0), 0)), outside(high(0), own-near, own+near),
		}, (*call).reserveHeap},
		// Operations submitted through io_uring bypass the filter, so the events are incomplete from then on.
		{unix.SYS_IO_URING_SETUP, nil, func(c *call) { c.missed.Store(true) }},
	}
}

// firstStack returns an address in the stack of this process's first thread, or zero. The kernel puts that stack
// near the top of every process's memory.
func firstStack() uintptr {
	const atRandom = 25 // See getauxval(3).
	vector, _ := unix.Auxv()
	for _, entry := range vector {
		if entry[0] == atRandom {
			return entry[1]
		}
	}
	return 0
}

// writing picks the calls that open a file to write to it or to create it.
func writing(flagsArg uint32) []condition {
	return []condition{not(masked(low(flagsArg), unix.O_WRONLY|unix.O_RDWR|unix.O_CREAT|unix.O_TRUNC, 0))}
}

func fileRules() []rule {
	rename := func(c *call) { c.rename(c.fileAt(0, 1), c.fileAt(2, 3)) }
	return []rule{
		{unix.SYS_OPENAT, writing(2), func(c *call) { c.open(c.fileAt(0, 1), c.args[2]) }},
		{unix.SYS_OPENAT2, nil, func(c *call) { c.open(c.fileAt(0, 1), c.word(2)) }},
		{unix.SYS_TRUNCATE, nil, func(c *call) { c.open(c.file(0), unix.O_WRONLY) }},
		{unix.SYS_MKDIRAT, nil, func(c *call) { c.create(c.fileAt(0, 1)) }},
		{unix.SYS_MKNODAT, nil, func(c *call) { c.create(c.fileAt(0, 1)) }},
		{unix.SYS_UNLINKAT, nil, func(c *call) { c.remove(c.fileAt(0, 1)) }},
		{unix.SYS_RENAMEAT, nil, rename},
		{unix.SYS_RENAMEAT2, nil, rename},
		{unix.SYS_LINKAT, nil, func(c *call) { c.link(c.fileAt(0, 1), c.fileAt(2, 3)) }},
		{unix.SYS_SYMLINKAT, nil, func(c *call) { c.symlink(c.text(0), c.fileAt(1, 2)) }},
		{unix.SYS_FCHMOD, nil, func(c *call) { c.chmod(file{base: c.descriptor(0)}) }},
		{unix.SYS_FCHMODAT, nil, func(c *call) { c.chmod(c.fileAt(0, 1)) }},
		{unix.SYS_FCHMODAT2, nil, func(c *call) { c.chmod(c.fileAt(0, 1)) }},
	}
}

func socketRules() []rule {
	const typeMask = 0xf // the other bits are flags
	return []rule{
		// Package net asks the kernel about interfaces over netlink, which no other process sees.
		{unix.SYS_SOCKET, []condition{
			not(equals(low(0), unix.AF_UNIX)), not(equals(low(0), unix.AF_NETLINK)), not(masked(low(1), typeMask, unix.SOCK_STREAM)),
		}, func(c *call) { c.observe(Event{Kind: OtherSocket}) }},
		{unix.SYS_BIND, nil, func(c *call) { c.bind(c.socketAddress(1, 2)) }},
		{unix.SYS_LISTEN, nil, (*call).listen},
		{unix.SYS_CONNECT, nil, func(c *call) { c.connect(c.socketAddress(1, 2)) }},
		{unix.SYS_SENDTO, []condition{not(equals(low(5), 0))}, func(c *call) { c.connect(c.socketAddress(4, 5)) }},
	}
}
