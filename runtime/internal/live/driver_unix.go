//go:build gomut_injected && unix

package live

import (
	"unsafe"

	"github.com/gomut/gomut/internal/wire"
)

//go:linkname mmap syscall.mmap
func mmap(addr, length uintptr, prot, flags, fd int, offset int64) (unsafe.Pointer, error)

//go:linkname pread syscall.pread
func pread(fd int, p []byte, offset int64) (int, error)

//go:linkname getpid syscall.Getpid
func getpid() int

//go:linkname getppid syscall.Getppid
func getppid() int

//go:linkname open syscall.Open
func open(path string, mode int, perm uint32) (int, error)

//go:linkname closeFile syscall.Close
func closeFile(fd int) error

func mapBlock() (*wire.Block, int) {
	if b := mapFile(wire.Descriptor); b != nil {
		return b, getpid()
	}
	// A program between the test and this child has closed the descriptor, or has passed another file in its place.
	// On Linux, that of an ancestor can be opened again.
	for pid := getppid(); pid > 1; pid = parentOf(pid) {
		if b := mapPath("/proc/" + decimal(pid) + "/fd/" + decimal(wire.Descriptor)); b != nil {
			return b, getpid()
		}
	}
	return nil, 0
}

func mapPath(path string) *wire.Block {
	const readWrite = 2
	fd, err := open(path, readWrite, 0)
	if err != nil {
		return nil
	}
	b := mapFile(fd)
	_ = closeFile(fd) // the mapping outlasts it
	return b
}

// parentOf returns the ID of a process's parent, or zero. Its file in /proc begins "ID (name) state parent".
func parentOf(pid int) (parent int) {
	const readOnly = 0
	fd, err := open("/proc/"+decimal(pid)+"/stat", readOnly, 0)
	if err != nil {
		return 0
	}
	var stat [128]byte
	n, _ := pread(fd, stat[:], 0)
	_ = closeFile(fd)
	at := n - 1
	for at >= 0 && stat[at] != ')' {
		at--
	}
	for at += len(") S "); at < n && '0' <= stat[at] && stat[at] <= '9'; at++ {
		parent = 10*parent + int(stat[at]-'0')
	}
	return parent
}

func mapFile(fd int) *wire.Block {
	const readWrite, shared = 3, 1
	var magic uint64
	if _, err := pread(fd, (*[8]byte)(unsafe.Pointer(&magic))[:], 0); err != nil || magic != wire.Magic {
		return nil
	}
	addr, err := mmap(0, unsafe.Sizeof(wire.Block{}), readWrite, shared, fd, 0)
	if err != nil {
		return nil
	}
	return (*wire.Block)(addr)
}

func decimal(n int) string {
	if n >= 10 {
		return decimal(n/10) + decimal(n%10)
	}
	return string(rune('0' + n))
}

// A sockaddr has the layout of a syscall.Sockaddr. The two kinds for TCP begin with their port.
type sockaddr struct {
	kind unsafe.Pointer //nolint:unused // A blank field need not survive being passed on.
	port *int
}

//go:linkname getsockname syscall.Getsockname
func getsockname(fd int) (sockaddr, error)

// Package net keeps these hooks for its own tests. They are nil unless it is linked.

//go:linkname socketFunc net.socketFunc
var socketFunc func(domain, kind, protocol int) (int, error)

//go:linkname listenFunc net.listenFunc
var listenFunc func(fd, backlog int) error

//go:linkname connectFunc net.connectFunc
var connectFunc func(fd int, address sockaddr) error

func watchSockets() {
	const unixDomain, stream, kindMask = 1, 1, 0xf
	socket, listen, connect := socketFunc, listenFunc, connectFunc
	if socket == nil || listen == nil || connect == nil {
		return
	}
	block.SocketsWatched = true
	socketFunc = func(domain, kind, protocol int) (int, error) {
		if domain == unixDomain || kind&kindMask != stream {
			Input(wire.OtherSocketRecord, 0, "")
		}
		return socket(domain, kind, protocol)
	}
	listenFunc = func(fd, backlog int) error {
		if address, err := getsockname(fd); err == nil {
			Input(wire.ListenRecord, int64(*address.port), "")
		}
		return listen(fd, backlog)
	}
	connectFunc = func(fd int, address sockaddr) error {
		Input(wire.ConnectRecord, int64(*address.port), "")
		return connect(fd, address)
	}
}
