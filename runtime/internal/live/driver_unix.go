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

// mapBlock maps the driver's block into memory, and returns it with this process's ID. It returns nil if there is no block.
func mapBlock() (*wire.Block, int) {
	if b := mapFile(wire.Descriptor); b != nil {
		return b, getpid()
	}
	// This process may be a descendant of the test, started through a program that has closed the descriptor or passed
	// another file in its place. On Linux, an ancestor's descriptor can be opened again through /proc.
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
	_ = closeFile(fd) // The mapping stays valid without the descriptor.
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

// mapFile maps the file with descriptor fd, or returns nil if it is not a block.
func mapFile(fd int) *wire.Block {
	const readWrite, shared = 3, 1 // PROT_READ|PROT_WRITE and MAP_SHARED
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

// A sockaddr has the layout of the interface syscall.Sockaddr: a word for the dynamic type, and a pointer to the value. The
// two types that TCP uses, SockaddrInet4 and SockaddrInet6, begin with their port.
type sockaddr struct {
	kind unsafe.Pointer //nolint:unused // A blank field need not survive being passed on.
	port *int
}

//go:linkname getsockname syscall.Getsockname
func getsockname(fd int) (sockaddr, error)

// Package net makes these system calls through variables, so that its own tests can replace them. The variables are nil
// unless the binary contains package net.

//go:linkname socketFunc net.socketFunc
var socketFunc func(domain, kind, protocol int) (int, error)

//go:linkname listenFunc net.listenFunc
var listenFunc func(fd, backlog int) error

//go:linkname connectFunc net.connectFunc
var connectFunc func(fd int, address sockaddr) error

// watchSockets wraps package net's hooks, so that the driver learns on which ports the process listens, to which it
// connects, and whether it makes sockets that are not for TCP.
func watchSockets() {
	const unixDomain, stream, kindMask = 1, 1, 0xf // AF_UNIX, SOCK_STREAM, and a mask that drops flags such as SOCK_CLOEXEC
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
			inputPort(wire.ListenRecord, *address.port)
		}
		return listen(fd, backlog)
	}
	connectFunc = func(fd int, address sockaddr) error {
		inputPort(wire.ConnectRecord, *address.port)
		return connect(fd, address)
	}
}
