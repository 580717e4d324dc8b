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

func mapBlock() (*wire.Block, int) {
	const readWrite, shared = 3, 1
	var magic uint64
	if _, err := pread(wire.Descriptor, (*[8]byte)(unsafe.Pointer(&magic))[:], 0); err != nil || magic != wire.Magic {
		return nil, 0
	}
	addr, err := mmap(0, unsafe.Sizeof(wire.Block{}), readWrite, shared, wire.Descriptor, 0)
	if err != nil {
		return nil, 0
	}
	return (*wire.Block)(addr), getpid()
}
