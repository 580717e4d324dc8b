package sandbox

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gomut/gomut/internal/wire"
)

// sharedMemory is a file mapping that a process finds by name.
type sharedMemory struct {
	name    string
	mapping windows.Handle
	block   *wire.Block
}

func newSharedMemory(_, name string) (*sharedMemory, error) {
	m := &sharedMemory{name: `Local\` + name}
	var err error
	m.mapping, err = windows.CreateFileMapping(windows.InvalidHandle, nil, windows.PAGE_READWRITE, 0, uint32(unsafe.Sizeof(wire.Block{})), windows.StringToUTF16Ptr(m.name))
	if err != nil {
		return nil, err
	}
	address, err := windows.MapViewOfFile(m.mapping, windows.FILE_MAP_WRITE, 0, 0, 0)
	m.block = *(**wire.Block)(unsafe.Pointer(&address))
	return m, err
}

func (m *sharedMemory) close() error {
	return errors.Join(windows.UnmapViewOfFile(uintptr(unsafe.Pointer(m.block))), windows.CloseHandle(m.mapping))
}

// handOut returns the files and the environment with which a process finds the memory.
func (m *sharedMemory) handOut(streams []*os.File, env []string) (files []*os.File, _ []string, done func(), err error) {
	return streams, append(slices.Clip(env), wire.NameVar+"="+m.name), func() {}, nil
}

// reclaim has nothing to do, since no process can leave its job.
func (*sharedMemory) reclaim() {}

// endHolders only waits: Windows ends a job's processes when gomut's handle to it closes.
func endHolders(string) { time.Sleep(100 * time.Millisecond) }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

// truncate goes by name, since a handle that appends may not shorten its file.
func truncate(f *os.File) error { return os.Truncate(f.Name(), 0) }
