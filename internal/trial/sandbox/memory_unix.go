//go:build unix

package sandbox

import (
	"errors"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gomut/gomut/internal/wire"
)

// sharedMemory is a file that a process and all its descendants inherit.
type sharedMemory struct {
	name   string
	file   *os.File
	path   string // opens the file anew
	mapped []byte
	block  *wire.Block
}

func newSharedMemory(dir, name string) (*sharedMemory, error) {
	m := &sharedMemory{name: name}
	var err error
	if m.file, m.path, err = createMemoryFile(dir, name); err != nil {
		return nil, err
	}
	const size = unsafe.Sizeof(wire.Block{})
	err = m.file.Truncate(int64(size))
	if err == nil {
		m.mapped, err = unix.Mmap(int(m.file.Fd()), 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		return nil, errors.Join(err, m.file.Close())
	}
	m.block = (*wire.Block)(unsafe.Pointer(unsafe.SliceData(m.mapped)))
	return m, nil
}

func (m *sharedMemory) close() error { return errors.Join(unix.Munmap(m.mapped), m.file.Close()) }

// handOut returns the files and the environment with which a process finds the memory. The caller must call done
// once the process has started. The process gets a newly opened descriptor with a shared lock on it. The lock lasts for as long
// as any descendant keeps that descriptor open, which is how reclaim finds out that one is still alive.
func (m *sharedMemory) handOut(streams []*os.File, env []string) (files []*os.File, _ []string, done func(), err error) {
	held, err := os.OpenFile(m.path, os.O_RDWR, 0)
	if err != nil {
		return nil, nil, nil, err
	}
	if err := unix.Flock(int(held.Fd()), unix.LOCK_SH); err != nil {
		return nil, nil, nil, errors.Join(err, held.Close())
	}
	files = make([]*os.File, wire.Descriptor+1)
	copy(files, streams)
	files[wire.Descriptor] = held
	return files, env, func() { _ = held.Close() }, nil
}

// reclaim kills any process that still has the descriptor after its tree was ended. Such a process has left its process group,
// and no sample has seen it.
func (m *sharedMemory) reclaim() {
	fd := int(m.file.Fd())
	if unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) != nil || unix.Flock(fd, unix.LOCK_UN) != nil {
		endHolders(m.name)
	}
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func truncate(f *os.File) error { return f.Truncate(0) }
