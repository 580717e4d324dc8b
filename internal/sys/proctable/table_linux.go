package proctable

import (
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// clockTick is the unit of the times in /proc. USER_HZ is 100 on every port that Go supports.
const clockTick = 10 * time.Millisecond

// All returns the processes.
func All() (table []Process, err error) {
	entries, err := names("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry); err == nil {
			if p, ok := Find(pid); ok {
				table = append(table, p)
			}
		}
	}
	return table, err
}

// Find returns one process, unless it has exited.
func Find(pid int) (Process, bool) {
	// The fields are numbered as in proc_pid_stat(5).
	const state, parent, group, session, utime, stime, cutime, cstime, threads, starttime, rss = 3, 4, 5, 6, 14, 15, 16, 17, 20, 22, 24
	fields := strings.Fields(afterName(read("/proc/" + strconv.Itoa(pid) + "/stat")))
	if len(fields) <= rss-state {
		return Process{}, false
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field-state])
		return n
	}
	// X is dead and Z a zombie. The state is that of the first thread, so a zombie that has other threads is still running.
	if fields[0] == "X" || fields[0] == "Z" && number(threads) <= 1 {
		return Process{}, false
	}
	own := max(time.Duration(number(utime)+number(stime))*clockTick, exactCPU(pid))
	return Process{
		PID: pid, Parent: number(parent), Group: number(group), Session: number(session), Started: fields[starttime-state],
		Resident: uint64(number(rss)) * uint64(os.Getpagesize()),
		CPU:      own + time.Duration(number(cutime)+number(cstime))*clockTick,
		Runnable: fields[0] == "R",
	}, true
}

// exactCPU reads a process's CPU clock, which counts nanoseconds where /proc counts only ticks. It returns 0 if that fails. The
// clock's ID is computed from the process ID as clock_getcpuclockid(3) does it.
func exactCPU(pid int) time.Duration {
	const schedulerClock = 2
	var spent unix.Timespec
	if unix.ClockGettime(^int32(pid)<<3|schedulerClock, &spent) != nil {
		return 0
	}
	return time.Duration(spent.Nano())
}

// Threads sums up the threads of one process.
type Threads struct {
	Children []int
	Runnable bool          // one of them runs, or waits for a processor or a disk
	Starved  time.Duration // the longest that one has waited for a processor, over its whole life
}

// FindThreads looks at each thread of a process. That is far cheaper than [All] as a way to find its children.
func FindThreads(pid int) (all Threads) {
	dir := "/proc/" + strconv.Itoa(pid) + "/task/"
	threads, _ := names(dir) // the process may have exited
	for _, thread := range threads {
		for child := range strings.FieldsSeq(read(dir + thread + "/children")) {
			if pid, err := strconv.Atoi(child); err == nil {
				all.Children = append(all.Children, pid)
			}
		}
		if times := strings.Fields(read(dir + thread + "/schedstat")); len(times) > 1 {
			waiting, _ := strconv.ParseInt(times[1], 10, 64)
			all.Starved = max(all.Starved, time.Duration(waiting))
		}
		if !all.Runnable {
			state := afterName(read(dir + thread + "/stat"))
			all.Runnable = strings.HasPrefix(state, " R") || strings.HasPrefix(state, " D")
		}
	}
	return all
}

// afterName cuts off the first two fields of a stat file. The second is a name in parentheses,
// which may itself hold spaces and parentheses.
func afterName(stat string) string { return stat[strings.LastIndexByte(stat, ')')+1:] }

// read returns the first 4 KiB of a file in /proc, or "" if its process is gone. It makes a third as many system calls as
// os.ReadFile.
func read(path string) string {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	var buffer [4096]byte
	n, _ := unix.Read(fd, buffer[:])
	return string(buffer[:max(n, 0)])
}

func names(dir string) ([]string, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Readdirnames(-1)
}
