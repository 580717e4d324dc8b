package sandbox

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gomut/gomut/internal/sys/cores"
)

func capacity() (memory uint64, processes int) {
	memory, tasks := readCapacity(os.DirFS("/"))
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NPROC, &limit) == nil {
		tasks = min(tasks, limit.Cur)
	}
	// Linux counts threads against all these limits, and a Go program has one for each processor and a few more.
	threadsEach := uint64(min(cores.Count(), 12) + 4)
	return memory, int(min(tasks/threadsEach, math.MaxInt32))
}

// readCapacity returns the memory and the number of tasks (threads) that are left under the tightest limit, whether that is the
// machine's or that of a control group around this process.
func readCapacity(root fs.FS) (memory, tasks uint64) {
	number := func(file, key string) (uint64, bool) {
		text, _ := fs.ReadFile(root, file) // what a system does not have sets no limit
		for line := range strings.Lines(string(text)) {
			if rest, ok := strings.CutPrefix(line, key); ok {
				n, err := strconv.ParseUint(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(rest), "kB")), 10, 64)
				return n, err == nil
			}
		}
		return 0, false
	}
	left := func(limitFile, usedFile string, reclaimable uint64) uint64 {
		limit, ok := number(limitFile, "")
		if !ok { // it may say "max"
			return math.MaxUint64
		}
		used, _ := number(usedFile, "")
		return limit - min(limit, used-min(used, reclaimable))
	}

	memory, tasks = assumedMemory, math.MaxUint64
	if kib, ok := number("proc/meminfo", "MemAvailable:"); ok {
		memory = kib << 10
	}
	for _, file := range []string{"proc/sys/kernel/pid_max", "proc/sys/kernel/threads-max"} {
		tasks = min(tasks, left(file, "", 0))
	}
	for _, dir := range controlGroups(root) {
		// Cached files count as free, since the kernel drops them before it lets a group run out of memory. Here and below, the
		// names from cgroup v2 come first, and then those from v1.
		inactive, _ := number(dir+"/memory.stat", "inactive_file ")
		active, _ := number(dir+"/memory.stat", "active_file ")
		totalInactive, _ := number(dir+"/memory.stat", "total_inactive_file ")
		totalActive, _ := number(dir+"/memory.stat", "total_active_file ")
		memory = min(memory,
			left(dir+"/memory.max", dir+"/memory.current", inactive+active),
			left(dir+"/memory.high", dir+"/memory.current", inactive+active),
			left(dir+"/memory.limit_in_bytes", dir+"/memory.usage_in_bytes", totalInactive+totalActive))
		tasks = min(tasks, left(dir+"/pids.max", dir+"/pids.current", 0))
	}
	if tasks == math.MaxUint64 {
		tasks = 16 * assumedProcesses
	}
	return memory, tasks
}

// controlGroups returns the directories of this process's control groups, and of all their ancestors.
// A container often sees its own group as the root of the hierarchy, which is the last of those.
func controlGroups(root fs.FS) (dirs []string) {
	text, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(text)) {
		// Each line is "ID:controllers:path", and version 2 names no controllers; see cgroups(7).
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		controllers := strings.Split(fields[1], ",")
		if fields[1] != "" && !slices.Contains(controllers, "memory") && !slices.Contains(controllers, "pids") {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			dirs = append(dirs, path.Join("sys/fs/cgroup", fields[1], group))
			if group == "/" {
				break
			}
		}
	}
	return dirs
}
