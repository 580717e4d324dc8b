package proctree

import (
	"maps"
	"slices"
	"syscall"
	"time"

	"github.com/gomut/gomut/internal/sys/proctable"
)

const (
	maxrssUnit = 1024 // Linux counts Rusage.Maxrss in KiB.
	// tableAge is how old a reading of the whole process table may be. It serves only to find orphans.
	tableAge = 100 * time.Millisecond
)

func endWithParent(sys *syscall.SysProcAttr) { sys.Pdeathsig = syscall.SIGKILL }

// refresh brings the members up to date, and returns the part of a sample that only their threads show.
func (t *Tree) refresh(depth Depth, maxAge time.Duration) (Sample, error) {
	if depth == Orphans {
		table, read, err := t.options.Table.All(maxAge)
		if err != nil {
			return Sample{}, err
		}
		if read.After(t.began) { // an older table may show another tree in the same group
			maps.Copy(t.members, t.pick(table))
		}
	}
	sample, alive := Sample{Taken: time.Now()}, map[int]proctable.Process{}
	for queue := slices.Collect(maps.Keys(t.members)); len(queue) > 0; queue = queue[1:] {
		if _, done := alive[queue[0]]; done {
			continue
		}
		p, ok := proctable.Find(queue[0])
		if _, isChild := alive[p.Parent]; !ok || !isChild && !t.isKnown(p) {
			continue
		}
		alive[p.PID] = p
		if depth >= Descendants {
			threads := proctable.FindThreads(p.PID)
			queue = append(queue, threads.Children...)
			sample.Runnable, sample.Starved = sample.Runnable || threads.Runnable, max(sample.Starved, threads.Starved)
		}
	}
	t.members = alive
	return sample, nil
}
