package sandbox

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gomut/gomut/internal/sys/winjob"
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

// A group is a process and its descendants.
type group struct {
	leader *os.Process
	job    winjob.Job
}

func startGroup(c Command, streams []*os.File, memory *sharedMemory) (*group, error) {
	job, leader, err := winjob.Start(0, func(sys *syscall.SysProcAttr) (*os.Process, error) {
		env := append(slices.Clip(c.Env), wire.NameVar+"="+memory.name)
		return os.StartProcess(c.Path, append([]string{c.Path}, c.Args...), &os.ProcAttr{Dir: c.Dir, Env: env, Files: streams, Sys: sys})
	})
	return &group{leader, job}, err
}

func (g *group) kill()  { _ = g.job.Kill() }
func (g *group) close() { _ = g.job.Close() }

func (g *group) measure(usage *Usage) {
	if spent, err := g.job.Usage(); err == nil {
		usage.CPU, usage.Memory = spent.CPU, spent.PeakMemory
	}
}

// endHolders only waits: Windows ends a job's processes when gomut's handle to it closes.
func endHolders(string) { time.Sleep(100 * time.Millisecond) }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

// truncate goes by name, since a handle that appends may not shorten its file.
func truncate(f *os.File) error { return os.Truncate(f.Name(), 0) }
