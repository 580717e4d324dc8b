package proctree

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	maxrssUnit = 1024
	clockTick  = 10 * time.Millisecond // USER_HZ is 100 on every port that Go supports
)

func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func processTable() ([]process, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var table []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if err != nil {
			continue // it has exited
		}
		if p, live := parseStat(pid, string(stat)); live {
			table = append(table, p)
		}
	}
	return table, nil
}

// parseStat reads /proc/PID/stat, whose fields are numbered as in proc_pid_stat(5).
func parseStat(pid int, stat string) (p process, live bool) {
	const state, parent, session, utime, stime, cutime, cstime, starttime, rss = 3, 4, 6, 14, 15, 16, 17, 22, 24
	// The second field is the name in parentheses, which may itself hold spaces and parentheses.
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= rss-state || fields[0] == "Z" || fields[0] == "X" {
		return process{}, false
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field-state])
		return n
	}
	return process{
		identity: identity{pid, fields[starttime-state]},
		parent:   number(parent),
		session:  number(session),
		resident: uint64(number(rss)) * uint64(os.Getpagesize()),
		cpu:      time.Duration(number(utime)+number(stime)+number(cutime)+number(cstime)) * clockTick,
	}, true
}
