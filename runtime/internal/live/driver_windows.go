//go:build gomut_injected

package live

import (
	"unsafe"

	"github.com/gomut/gomut/internal/wire"
)

// Package syscall may not be initialised yet, and these three do not need it to be.

//go:linkname loadSystemLibrary syscall.loadsystemlibrary
func loadSystemLibrary(name *uint16) (handle, errno uintptr)

//go:linkname getProcAddress syscall.getprocaddress
func getProcAddress(library uintptr, name *byte) (proc, errno uintptr)

//go:linkname syscallN syscall.SyscallN
//go:uintptrescapes
func syscallN(proc uintptr, args ...uintptr) (r1, r2, errno uintptr)

// mapBlock maps the driver's block into memory, and returns it with this process's ID. It returns nil if there is no block.
func mapBlock() (*wire.Block, int) {
	const fileMapWrite = 2
	name := lookup(environ(), wire.NameVar)
	if name == "" {
		return nil, 0
	}
	mapping, _, _ := syscallN(kernel32("OpenFileMappingW"), fileMapWrite, 0, uintptr(unsafe.Pointer(wide(name))))
	if mapping == 0 {
		return nil, 0
	}
	addr, _, _ := syscallN(kernel32("MapViewOfFile"), mapping, fileMapWrite, 0, 0, 0)
	pid, _, _ := syscallN(kernel32("GetCurrentProcessId"))
	return *(**wire.Block)(unsafe.Pointer(&addr)), int(uint32(pid))
}

func kernel32(name string) uintptr {
	library, _ := loadSystemLibrary(wide("kernel32.dll"))
	proc, _ := getProcAddress(library, unsafe.StringData(name+"\x00"))
	return proc
}

// wide converts an ASCII string to the NUL-terminated UTF-16 that Windows takes.
func wide(s string) *uint16 {
	w := make([]uint16, len(s)+1)
	for i := 0; i < len(s); i++ {
		w[i] = uint16(s[i])
	}
	return &w[0]
}

// watchSockets does nothing on Windows. SocketsWatched stays false, so the driver must assume that any socket which the
// binary can make is shared with other processes.
func watchSockets() {}
