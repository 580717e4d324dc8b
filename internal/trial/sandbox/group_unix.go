//go:build unix

package sandbox

import (
	"errors"
	"os"
	"syscall"
	"time"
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
	if err = m.file.Truncate(int64(size)); err == nil {
		m.mapped, err = unix.Mmap(int(m.file.Fd()), 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		return nil, errors.Join(err, m.file.Close())
	}
	m.block = (*wire.Block)(unsafe.Pointer(unsafe.SliceData(m.mapped)))
	return m, nil
}

func (m *sharedMemory) close() error { return errors.Join(unix.Munmap(m.mapped), m.file.Close()) }

// isHeld reports whether a process still has the locked descriptor that startGroup handed out.
func (m *sharedMemory) isHeld() bool {
	fd := int(m.file.Fd())
	return unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) != nil || unix.Flock(fd, unix.LOCK_UN) != nil
}

// A group is a process and its descendants.
type group struct {
	leader  *os.Process
	pid     int
	memory  *sharedMemory
	members []int
	counted time.Duration // when members was last filled
}

func startGroup(c Command, streams []*os.File, memory *sharedMemory) (*group, error) {
	held, err := os.OpenFile(memory.path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	if err := unix.Flock(int(held.Fd()), unix.LOCK_SH); err != nil {
		return nil, err
	}
	files := make([]*os.File, wire.Descriptor+1)
	copy(files, streams)
	files[wire.Descriptor] = held
	leader, err := os.StartProcess(c.Path, append([]string{c.Path}, c.Args...), &os.ProcAttr{Dir: c.Dir, Env: c.Env, Files: files, Sys: ownGroup()})
	if err != nil {
		return nil, err
	}
	return &group{leader: leader, pid: leader.Pid, memory: memory, members: []int{leader.Pid}}, nil
}

func (g *group) kill() { _ = unix.Kill(-g.pid, unix.SIGKILL) } // it may be gone

// close also ends the descendants that have left the group.
func (g *group) close() {
	g.kill()
	if g.memory.isHeld() {
		endHolders(g.memory.name)
	}
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func truncate(f *os.File) error { return f.Truncate(0) }
