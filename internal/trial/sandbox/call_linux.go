//go:build amd64 || arm64

package sandbox

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// A call is a system call at which a thread is stopped.
type call struct {
	*watch
	thread   int
	args     [6]uint64
	confined bool // Landlock is in force
	// isRefused makes the call fail.
	isRefused bool
}

func (c *call) observe(e Event) { c.isRefused = !c.allows(e) || c.isRefused }

// ReadMemory fills buffer from the memory of a process that is stopped at an [Event].
func ReadMemory(pid int, address uint64, buffer []byte) error {
	local := unix.Iovec{Base: &buffer[0]}
	local.SetLen(len(buffer))
	_, err := unix.ProcessVMReadv(pid, []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(address), Len: len(buffer)}}, 0)
	return err
}

// succeeded reports whether an attempt to inspect the process worked. If the system has forbidden it, an event may have been
// missed, which is recorded. Any other error means that the process is dead, or that its call is about to fail in the same way.
func (c *call) succeeded(err error) bool {
	if errors.Is(err, os.ErrPermission) || errors.Is(err, errors.ErrUnsupported) {
		c.missed.Store(true)
		c.observe(Event{Kind: Unread})
	}
	return err == nil
}

// text returns the string that an argument points to.
func (c *call) text(arg int) string {
	// No piece crosses into another page, which might not be mapped.
	const piece = 512
	var text []byte
	for address := c.args[arg]; len(text) < unix.PathMax; {
		buffer := make([]byte, piece-address%piece)
		if !c.succeeded(ReadMemory(c.thread, address, buffer)) {
			break
		}
		before, _, ended := bytes.Cut(buffer, []byte{0})
		text, address = append(text, before...), address+uint64(len(buffer))
		if ended {
			return string(text)
		}
	}
	return ""
}

// word returns the 64 bits that an argument points to.
func (c *call) word(arg int) uint64 {
	var buffer [8]byte
	c.succeeded(ReadMemory(c.thread, c.args[arg], buffer[:]))
	return binary.NativeEndian.Uint64(buffer[:])
}

// proc returns the path of one of the thread's entries in /proc.
func (c *call) proc(name string) string { return "/proc/" + strconv.Itoa(c.thread) + "/" + name }

// announce handles a call that programs make as they start; see growthRules. The first such program is the command itself. A
// later one is reported if it is another executable, and a new process waits until the sampler has counted it.
func (c *call) announce() {
	// The Go runtime repeats its call now and then on other threads, which is no start. Signal 0 to the thread as its own
	// process fails unless it is a process's first thread.
	if errors.Is(unix.Tgkill(c.thread, c.thread, 0), unix.ESRCH) {
		return
	}
	program, err := os.Readlink(c.proc("exe"))
	c.succeeded(err)
	if !c.started.Swap(true) {
		c.program, c.root = program, c.thread
		return
	}
	if program != c.program {
		c.observe(Event{Kind: Program, Path: program})
	}
	if c.thread != c.root {
		c.await(growth{process: c.thread})
	}
}

// reserveHeap holds a Go program whose heap is about to grow until the sampler has measured it. The first reservation passes at
// once if it is of the usual size, since every program makes it as it starts.
func (c *call) reserveHeap() {
	c.heaps++
	if size := c.args[1]; c.heaps > 1 || size > heapArena {
		c.await(growth{heap: size})
	}
}

// await keeps the thread stopped until the sampler has measured the tree.
func (c *call) await(g growth) {
	g.allowed = make(chan struct{})
	select {
	case c.growths <- g:
		<-g.allowed
	case <-c.over:
	}
}
