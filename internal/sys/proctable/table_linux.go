package proctable

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"
)

const clockTick = 10 * time.Millisecond // USER_HZ is 100 on every port that Go supports

// All returns the processes.
func All() (table []Process, err error) {
	entries, err := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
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
	const state, parent, group, session, utime, stime, cutime, cstime, starttime, rss = 3, 4, 5, 6, 14, 15, 16, 17, 22, 24
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The second is the name in parentheses, which may itself hold spaces and parentheses.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= rss-state || fields[0] == "Z" || fields[0] == "X" {
		return Process{}, false
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field-state])
		return n
	}
	return Process{
		PID: pid, Parent: number(parent), Group: number(group), Session: number(session), Started: fields[starttime-state],
		Resident: uint64(number(rss)) * uint64(os.Getpagesize()),
		CPU:      time.Duration(number(utime)+number(stime)+number(cutime)+number(cstime)) * clockTick,
	}, true
}
