//go:build unix && !linux

package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/gomut/gomut/internal/wire"
)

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
