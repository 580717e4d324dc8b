package trial

import (
	"bytes"
	"os"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// linked says what a binary is able to do, judged by the functions in it. The linker drops the functions that nothing can call.
// It lists the rest by name, inlined or not, in the table from which the runtime prints stack traces.
type linked struct {
	sockets  bool // package net makes every socket through one function
	chmod    bool // it can change a file's mode
	deadline bool // it holds testing.T.Deadline
}

// A binaryID tells a binary from a later one at the same path.
type binaryID struct {
	path     string
	size     int64
	modified time.Time
}

// linkedInto searches a binary for function names. If it cannot read the binary, it assumes that all are there.
func (p *Pool) linkedInto(binary string) linked {
	id := binaryID{path: binary}
	if info, err := os.Stat(binary); err == nil {
		id.size, id.modified = info.Size(), info.ModTime()
	}
	return p.binaries.get(id, func() linked {
		code, err := os.ReadFile(binary)
		has := func(function string) bool { return err != nil || listsName(code, function) }
		return linked{
			sockets:  has("net.socket"),
			chmod:    has("os.chmod") || has("syscall.Chmod") || has("syscall.Fchmod") || has("syscall.Fchmodat"),
			deadline: has("testing.(*T).Deadline"),
		}
	})
}

// listsName reports whether a name stands between two zero bytes. It searches for the name and checks the byte before it
// afterwards. A binary is full of zeros, so a search for a pattern that starts with zero would be many times slower.
func listsName(binary []byte, name string) bool {
	for {
		before, after, found := bytes.Cut(binary, []byte(name+"\x00"))
		if !found || bytes.HasSuffix(before, []byte{0}) {
			return found
		}
		binary = binary[len(binary)-len(after)-1:]
	}
}

// asksDeadline reports whether a trial's tests may call [testing.T.Deadline]. It checks the source as well as the binary,
// because the linker also keeps that method in any program that calls Deadline on a context.
func (p *Pool) asksDeadline(r Request) bool {
	return p.linkedInto(r.Binary).deadline && p.deadlines.get(r.Suite, func() bool { return p.project.SelectsDeadline(r.Suite) })
}

// MayShare reports, before any run, whether a suite's binary could touch something that another worker can see.
// After a run, [Effects] say whether it did.
func (p *Pool) MayShare(suite *project.Suite, binary string) bool {
	return p.HasSharedWritePaths() || suite.MayStartPrograms() || p.linkedInto(binary).sockets
}

// CanIsolate reports whether a request may be Isolated. That needs the monitor. It is also ruled out if the user has made
// shared paths writable: the monitor does not see reads, so a trial could read a file there that another trial writes.
func (p *Pool) CanIsolate() bool { return !p.HasSharedWritePaths() && sandbox.CanMonitor() }
