//go:build unix && !linux

package proctree

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const maxrssUnit = 1 // bytes on macOS; where it is KiB, the samples decide the peak

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// processTable asks ps, since macOS shows other processes' memory only through a C library.
func processTable() ([]process, error) {
	ps := exec.Command("/bin/ps", "-ax", "-o", "pid=", "-o", "ppid=", "-o", "state=", "-o", "rss=", "-o", "time=", "-o", "lstart=")
	ps.Env = []string{"LC_ALL=C"}
	ps.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of the terminal's Ctrl-C
	out, err := ps.Output()
	if err != nil {
		return nil, err
	}
	var table []process
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if len(fields) < 6 || strings.HasPrefix(fields[2], "Z") {
			continue
		}
		pid, _ := strconv.Atoi(fields[0])
		session, err := unix.Getsid(pid)
		if err != nil {
			continue // it has exited
		}
		parent, _ := strconv.Atoi(fields[1])
		kib, _ := strconv.ParseUint(fields[3], 10, 64)
		cpu, _ := time.ParseDuration(strings.Replace(fields[4], ":", "m", 1) + "s") // minutes:seconds
		table = append(table, process{
			identity: identity{pid, strings.Join(fields[5:], " ")},
			parent:   parent,
			session:  session,
			resident: kib << 10,
			cpu:      cpu,
		})
	}
	return table, nil
}
