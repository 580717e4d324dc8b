//go:build unix && !linux

package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gomut/gomut/internal/sys/proctable"
	"github.com/gomut/gomut/internal/wire"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func createMemoryFile(dir, name string) (*os.File, string, error) {
	path := filepath.Join(dir, name)
	file, err := os.Create(path)
	return file, path, err
}

// measure looks seldom, since that starts a program here.
func (g *group) measure(usage *Usage) {
	if usage.Wall-g.counted < 100*time.Millisecond {
		return
	}
	g.counted = usage.Wall
	table, _ := proctable.All() // without ps, only the clock limits a process
	var total Usage
	for _, p := range table {
		if p.Group == g.pid {
			total.CPU, total.Memory = total.CPU+p.CPU, total.Memory+p.Resident
		}
	}
	usage.CPU, usage.Memory = max(usage.CPU, total.CPU), max(usage.Memory, total.Memory)
}

// endHolders kills the processes that have inherited shared memory with the given name or prefix.
func endHolders(blockName string) {
	listing, _ := exec.Command("lsof", "-n", "-d", strconv.Itoa(wire.Descriptor), "-F", "pn").Output()
	pid := 0
	for line := range strings.Lines(string(listing)) {
		if text, ok := strings.CutPrefix(strings.TrimSpace(line), "p"); ok {
			pid, _ = strconv.Atoi(text)
		} else if pid > 1 && pid != os.Getpid() && strings.HasPrefix(filepath.Base(line), blockName) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
