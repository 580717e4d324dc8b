//go:build unix && !linux

package proctable

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// All returns the processes. It asks ps, since macOS shows other processes' memory only through a C library.
func All() (table []Process, err error) {
	const pid, parent, group, state, rss, cpu, started = 0, 1, 2, 3, 4, 5, 6
	ps := exec.Command("/bin/ps", "-ax", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "state=", "-o", "rss=", "-o", "time=", "-o", "lstart=")
	ps.Env = []string{"LC_ALL=C"}
	ps.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of the terminal's Ctrl-C
	out, err := ps.Output()
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if len(fields) <= started || strings.HasPrefix(fields[state], "Z") {
			continue
		}
		number := func(field int) int {
			n, _ := strconv.Atoi(fields[field])
			return n
		}
		session, err := unix.Getsid(number(pid))
		if err != nil {
			continue // it has exited
		}
		spent, _ := time.ParseDuration(strings.Replace(fields[cpu], ":", "m", 1) + "s") // minutes:seconds
		table = append(table, Process{
			PID: number(pid), Parent: number(parent), Group: number(group), Session: session,
			Started: strings.Join(fields[started:], " "), Resident: uint64(number(rss)) << 10, CPU: spent,
			Runnable: strings.HasPrefix(fields[state], "R"),
		})
	}
	return table, err
}
