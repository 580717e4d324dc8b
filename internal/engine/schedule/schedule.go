// Package schedule runs a graph of actions by priority, as the go command does, within a budget of processors, memory and processes.
//
// Unlike the go command's, the graph grows while it runs: what one action finds out decides which come next. So an action has
// two parts. Run does the slow work, beside other actions. Done then takes in the result, and may add actions. Only one Done runs
// at a time, so the state that they share needs no lock.
package schedule

import (
	"cmp"
	"container/heap"
	"context"
	"sync"
)

// An Action is one piece of work.
type Action struct {
	// Deps must all be done before it starts.
	Deps     []*Action
	Priority Priority
	Needs    Needs
	// Run may be nil. If it returns an error, all actions are cancelled, and no further Done is called.
	Run func(context.Context, Grant) error
	// Done may be nil.
	Done func()

	sequence   int // counts up as actions are added, and breaks ties between priorities
	waitingFor int // how many of Deps are not done
	dependents []*Action
	isDone     bool
}

// A Priority orders the actions that are ready. The lower Class goes first and, within a class, the lower Rank.
type Priority struct{ Class, Rank int }

// A Scheduler runs one graph.
type Scheduler struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	active sync.WaitGroup // the actions that run

	mu     sync.Mutex // held during each Done, and each function given to Post
	ledger ledger
	ready  [numLeases]queue // the actions whose Deps are done, by the lease that they need
	added  int
}

// Run calls start, which adds the first actions, and returns when all actions are done, or after the first error.
func Run(ctx context.Context, budget Budget, start func(*Scheduler)) error {
	s := &Scheduler{ledger: newLedger(budget)}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	defer s.cancel(nil)
	s.Post(func() { start(s) })
	s.active.Wait()
	return context.Cause(s.ctx)
}

// Add adds an action and returns it. It may only be called from start, from a Done, or through Post.
func (s *Scheduler) Add(a *Action) *Action {
	s.added++
	a.sequence = s.added
	for _, dep := range a.Deps {
		if !dep.isDone {
			a.waitingFor++
			dep.dependents = append(dep.dependents, a)
		}
	}
	if a.waitingFor == 0 {
		heap.Push(&s.ready[a.Needs.Lease], a)
	}
	return a
}

// Post calls f as if it were a Done, unless the graph has been cancelled. It is how a running action adds others.
func (s *Scheduler) Post(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		f()
		s.dispatch()
	}
}

// LimitWorkers lowers the number of workers for the actions that start from now on. Like Add, it must not be called from a Run.
func (s *Scheduler) LimitWorkers(n int) {
	s.ledger.Workers = max(min(s.ledger.Workers, n), s.ledger.LeaseWorkers)
}

// Fail cancels the graph, as an error from a Run does.
func (s *Scheduler) Fail(err error) { s.cancel(err) }

func (s *Scheduler) dispatch() {
	for s.ctx.Err() == nil {
		a := s.next()
		switch {
		case a == nil:
			return
		case a.Run == nil:
			s.finish(a)
		default:
			s.start(a)
		}
	}
}

// next removes and returns the most urgent action that can start, or nil. An action that waits for a lease may be overtaken by
// actions that need none. An action that waits for anything else, such as memory, is never overtaken, or a stream of small
// actions could keep a large one waiting for ever.
func (s *Scheduler) next() *Action {
	free, leased := s.ready[NoLease].head(), s.ready[SharedLease].head()
	if exclusive := s.ready[ExclusiveLease].head(); precedes(exclusive, leased) {
		leased = exclusive
	}
	a := free
	if leased != nil && s.ledger.canLease(leased.Needs) && precedes(leased, free) {
		a = leased
	}
	if a == nil || !s.ledger.canAfford(a.Needs) {
		return nil
	}
	return heap.Pop(&s.ready[a.Needs.Lease]).(*Action)
}

func (s *Scheduler) start(a *Action) {
	held := s.ledger.take(a.Needs)
	grant := Grant{Worker: held.worker, Memory: held.Memory, Processes: held.Processes, Idle: func(idle bool) {
		s.Post(func() { s.ledger.setIdle(held, idle) })
	}}
	s.active.Go(func() {
		if err := a.Run(s.ctx, grant); err != nil {
			s.cancel(err)
		}
		s.Post(func() {
			s.ledger.release(held)
			s.finish(a)
		})
	})
}

func (s *Scheduler) finish(a *Action) {
	a.isDone = true
	if a.Done != nil {
		a.Done()
	}
	for _, dependent := range a.dependents {
		dependent.waitingFor--
		if dependent.waitingFor == 0 {
			heap.Push(&s.ready[dependent.Needs.Lease], dependent)
		}
	}
	a.Deps, a.dependents, a.Run, a.Done = nil, nil, nil, nil // A finished graph would otherwise keep all that they refer to.
}

// precedes reports whether a should start before b. Nil comes last.
func precedes(a, b *Action) bool {
	if a == nil || b == nil {
		return a != nil
	}
	return cmp.Or(cmp.Compare(a.Priority.Class, b.Priority.Class), cmp.Compare(a.Priority.Rank, b.Priority.Rank), a.sequence-b.sequence) < 0
}

// A queue is a [heap.Interface] of ready actions.
type queue []*Action

func (q queue) head() *Action {
	if len(q) == 0 {
		return nil
	}
	return q[0]
}

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return precedes(q[i], q[j]) }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(a any)        { *q = append(*q, a.(*Action)) }

func (q *queue) Pop() any {
	last := len(*q) - 1
	a := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	return a
}
