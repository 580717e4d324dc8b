//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// A socketAddress is what the monitor needs of a struct sockaddr.
type socketAddress struct {
	family uint16
	port   int    // for the Internet
	path   string // for a Unix socket; it is empty if the name is not that of a file
}

// socketAddress returns the address that one argument points to, and whose length is in another.
func (c *call) socketAddress(arg, lengthArg int) socketAddress {
	var raw [unix.SizeofSockaddrUnix]byte
	length := min(int(uint32(c.args[lengthArg])), len(raw))
	if length < 4 || !c.succeeded(ReadMemory(c.thread, c.args[arg], raw[:length])) {
		return socketAddress{}
	}
	path, _, _ := strings.Cut(string(raw[2:]), "\x00")
	return socketAddress{binary.NativeEndian.Uint16(raw[:]), int(binary.BigEndian.Uint16(raw[2:])), path}
}

func (a socketAddress) isInternet() bool {
	return a.family == unix.AF_INET || a.family == unix.AF_INET6
}
func (a socketAddress) isFile() bool { return a.family == unix.AF_UNIX && a.path != "" }
func (a socketAddress) isKernel() bool {
	return a.family == unix.AF_UNSPEC || a.family == unix.AF_NETLINK
}

func (c *call) bind(a socketAddress) {
	switch {
	case a.isKernel() || a.isInternet() && a.port == 0:
	case a.isInternet():
		c.observe(Event{Kind: Bind, Port: a.port})
	case a.isFile():
		c.create(file{c.proc("cwd"), a.path})
	default:
		c.observe(Event{Kind: OtherSocket})
	}
}

func (c *call) connect(a socketAddress) {
	switch {
	case a.isKernel():
	case a.isInternet():
		c.observe(Event{Kind: Connect, Port: a.port})
	case a.isFile():
		// The C library tries the socket of a name service that few machines run, so a missing file does not count.
		if p, ok := c.locate(file{c.proc("cwd"), a.path}, true); ok && p.exists {
			c.observe(Event{Kind: OtherSocket, Path: p.path, Named: p.named})
		}
	default:
		c.observe(Event{Kind: OtherSocket})
	}
}

// listen reports the port of a socket, which it learns by duplicating the process's descriptor. Some containers forbid that.
// The event is then left out, so a connection to the port looks like one to an outside server, which errs on the safe side.
func (c *call) listen() {
	status, _ := os.ReadFile(c.proc("status"))
	_, rest, _ := strings.Cut(string(status), "\nTgid:")
	var pid int
	if _, err := fmt.Sscan(rest, &pid); err != nil {
		return
	}
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return
	}
	defer unix.Close(process)
	socket, err := unix.PidfdGetfd(process, int(int32(c.args[0])), 0)
	if err != nil {
		return
	}
	defer unix.Close(socket)
	address, _ := unix.Getsockname(socket)
	switch address := address.(type) {
	case *unix.SockaddrInet4:
		c.observe(Event{Kind: Listen, Port: address.Port})
	case *unix.SockaddrInet6:
		c.observe(Event{Kind: Listen, Port: address.Port})
	}
}
