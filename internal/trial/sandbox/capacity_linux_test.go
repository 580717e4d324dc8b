package sandbox

import (
	"maps"
	"testing"
	"testing/fstest"
)

func TestCapacityIsTheLeastThatAnyLevelHasLeft(t *testing.T) {
	machine := map[string]string{
		"proc/meminfo": "MemTotal: 99 kB\nMemAvailable:   8 kB\n", "proc/sys/kernel/pid_max": "500\n", "proc/sys/kernel/threads-max": "900\n",
	}
	const group = "sys/fs/cgroup/"
	for name, c := range map[string]struct {
		files         map[string]string
		memory, tasks uint64
	}{
		"the machine": {nil, 8 << 10, 500},
		"version 2, in an ancestor": {map[string]string{
			"proc/self/cgroup": "0::/a/b\n", group + "a/b/memory.max": "max\n", group + "a/b/pids.max": "50\n", group + "a/b/pids.current": "5\n",
			group + "a/memory.max": "1000\n", group + "a/memory.current": "700\n", group + "a/memory.stat": "anon 1\nactive_file 100\ninactive_file 200\n",
		}, 600, 45},
		"version 1, in a container": {map[string]string{
			"proc/self/cgroup":                     "4:memory:/docker/x\n3:pids:/docker/x\n2:cpu,cpuacct:/\n",
			group + "memory/memory.limit_in_bytes": "1000\n", group + "memory/memory.usage_in_bytes": "1200\n", group + "pids/pids.max": "70\n",
		}, 0, 70},
	} {
		files, root := maps.Clone(machine), fstest.MapFS{}
		maps.Copy(files, c.files)
		for path, text := range files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if memory, tasks := readCapacity(root); memory != c.memory || tasks != c.tasks {
			t.Errorf("%s: got %d bytes and %d tasks", name, memory, tasks)
		}
	}
}
