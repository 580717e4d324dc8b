//go:build unix && !linux

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gomut/gomut/internal/wire"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func createMemoryFile(dir, name string) (*os.File, string, error) {
	path := filepath.Join(dir, name)
	file, err := os.Create(path)
	return file, path, err
}

// measure asks ps, since macOS shows other processes' memory only through a C library.
func (g *group) measure(usage *Usage) {
	if usage.Wall-g.counted < 100*time.Millisecond {
		return
	}
	g.counted = usage.Wall
	ps := exec.Command("/bin/ps", "-ax", "-o", "pgid=", "-o", "rss=", "-o", "time=")
	ps.Env = []string{"LC_ALL=C"}
	table, _ := ps.Output()
	var total Usage
	for line := range strings.Lines(string(table)) {
		var (
			group, minutes int
			kibibytes      uint64
			seconds        float64
		)
		if _, err := fmt.Sscanf(line, "%d %d %d:%f", &group, &kibibytes, &minutes, &seconds); err == nil && group == g.pid {
			total.Memory += kibibytes << 10
			total.CPU += time.Duration(minutes)*time.Minute + time.Duration(seconds*float64(time.Second))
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
