package sandbox

import (
	"context"
	"time"

	"github.com/gomut/gomut/internal/sys/proctree"
)

// Sampling takes processor time from the tests, and dozens of processes may be waiting at once. So each kind of sample is taken
// as rarely as it can be.
const (
	busyTick = 10 * time.Millisecond // between samples of a busy tree; most processes end before the first
	idleTick = 50 * time.Millisecond // between samples of an idle tree

	descendantsEvery = 10          // ticks between searches for new descendants, unless depth sees a reason for more
	orphansEvery     = time.Second // between searches for processes whose parents have exited
)

// A sampler measures one process tree while it runs.
type sampler struct {
	tree  *proctree.Tree
	began time.Time
	watch *watch

	usage     Usage
	idleness  idleness
	ticks     int
	orphansAt time.Duration
	starved   time.Duration // time that the tree has waited for a processor
	delayed   time.Duration // time that it is estimated to have waited for the monitor
}

// follow samples the tree until its root has exited, and kills it as soon as mayGoOn says no.
func (s *sampler) follow(ctx context.Context, exited <-chan ending, mayGoOn func(Status) bool) ending {
	timer, due := time.NewTimer(busyTick), time.Now().Add(busyTick)
	defer timer.Stop()
	killed := false
	kill := func() {
		killed = true
		timer.Stop()
		s.tree.Kill()
	}
	for interrupted := ctx.Done(); ; {
		select {
		case end := <-exited:
			return end
		case <-interrupted:
			interrupted = nil
			kill()
		case growth := <-s.watch.growths:
			if growth.process != 0 {
				s.tree.Add(growth.process)
			}
			if !killed && !mayGoOn(s.beforeGrowth(growth)) {
				kill()
			}
			close(growth.allowed)
		case <-timer.C:
			if !mayGoOn(s.tick(time.Since(due))) {
				kill()
				continue
			}
			pause := busyTick
			if s.idleness.idle {
				pause = idleTick
			}
			due = time.Now().Add(pause)
			timer.Reset(pause)
		}
	}
}

// beforeGrowth measures the tree while one of its processes waits to be allowed to grow.
func (s *sampler) beforeGrowth(g growth) Status {
	sample := s.sample(proctree.Known)
	status := Status{Usage: s.usage, Idle: s.idleness.idle}
	if g.heap > 0 {
		status.Wanted = sample.Memory + g.heap
	}
	return status
}

// tick takes the regular sample. The argument says how long after its due time the sample is being taken.
func (s *sampler) tick(late time.Duration) Status {
	if s.ticks == 0 {
		preferForOOMKill(s.tree.Root.Pid)
	}
	s.ticks++
	// When gomut is too busy to sample on time, it is as slow to answer the system calls that it monitors.
	// The tests must not run out of time for that.
	if s.watch.wasAsked() {
		s.delayed += max(late, 0)
	}
	depth := s.depth()
	sample := s.sample(depth)
	if depth == proctree.Known && s.idleness.needsThreads(sample) {
		sample = s.sample(proctree.Descendants)
	}
	s.idleness.add(sample)
	return Status{Usage: s.usage, Idle: s.idleness.idle}
}

// depth returns how thoroughly the next sample searches for the tree's processes. A busy tree is searched every time if it has
// had children, or if the monitor cannot be relied on to report new ones.
func (s *sampler) depth() proctree.Depth {
	hasChildren := s.usage.Processes > 1
	switch now := time.Since(s.began); {
	case now-s.orphansAt >= orphansEvery:
		s.orphansAt = now
		return proctree.Orphans
	case s.ticks%descendantsEvery == 0, !s.idleness.idle && (hasChildren || !s.watch.isComplete()):
		return proctree.Descendants
	}
	return proctree.Known
}

func (s *sampler) sample(depth proctree.Depth) proctree.Sample {
	sample, _ := s.tree.Sample(depth) // without a process table, only the clock limits a process
	s.starved = max(s.starved, sample.Starved)
	s.usage = Usage{
		Wall: time.Since(s.began), CPU: max(s.usage.CPU, sample.CPU), Starved: s.starved + s.delayed,
		Memory: max(s.usage.Memory, sample.Memory), Processes: max(s.usage.Processes, sample.Processes),
	}
	return sample
}
