package trial

import (
	"io/fs"
	"path/filepath"
	"time"

	"github.com/gomut/gomut/internal/trial/sandbox"
)

// A diskGauge measures how much some directories have grown. It walks them in the background,
// so that a large tree does not delay the next look at the process's memory.
type diskGauge struct {
	dirs   []string
	growth uint64 // the most by which they have been seen to exceed before, in bytes

	walk     chan diskWalk // not nil while a walk is under way
	measured bool
	before   uint64        // the first measure, which stands for what was there at the start
	rest     time.Duration // added to the pause before the next walk
	last     sandbox.Usage // when the last walk began
}

type diskWalk struct {
	size uint64
	took time.Duration
}

// update takes in a walk that has finished, and starts the next when it is due.
func (g *diskGauge) update(usage sandbox.Usage) {
	// Writing takes a processor, so a process that has only waited has written next to nothing.
	const pause, work = 200 * time.Millisecond, 2 * time.Millisecond
	select {
	case walk := <-g.walk:
		if !g.measured {
			g.before, g.measured = walk.size, true
		}
		g.growth = max(g.growth, walk.size-min(walk.size, g.before))
		g.walk, g.rest = nil, 10*walk.took // a large tree is measured less often
	default:
	}
	if g.walk != nil || usage.Wall < g.last.Wall+pause+g.rest || usage.CPU < g.last.CPU+work {
		return
	}
	done, dirs := make(chan diskWalk, 1), g.dirs
	g.walk, g.last = done, usage
	go func() {
		began := time.Now()
		size := diskUsage(dirs)
		done <- diskWalk{size, time.Since(began)}
	}()
}

func diskUsage(dirs []string) (size uint64) {
	const block = 4 << 10 // which even an empty file is taken to fill
	for _, dir := range dirs {
		_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil {
				if info, err := entry.Info(); err == nil {
					size += max(uint64(info.Size()), block)
				}
			}
			return nil
		})
	}
	return size
}
