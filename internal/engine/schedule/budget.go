package schedule

import "slices"

// A Budget is all that the actions may use at once.
type Budget struct {
	// Processors is how many actions may compute at once. Those that report being idle do not count.
	Processors int
	// Workers is how many may run at once, computing or not. Only the first LeaseWorkers serve actions that hold a lease:
	// tests see their worker's number as GOMUT_WORKER, and the user has set up a database or a port for those numbers only.
	Workers, LeaseWorkers int
	Memory                uint64
	Processes             int
}

// Needs are what an action holds while it runs. The zero value suits an action that only waits for others.
type Needs struct {
	// Worker asks for a worker and a processor. Without it, the action holds nothing.
	//
	// An action that has no Run may set it too. Its Done is then put off until a worker and a processor are free, but it does
	// not take them. That lets a caller choose its next action at the last moment, when that action could start.
	Worker bool
	// WorkerNumber, unless it is nil, is the number of the worker on which the action must run.
	WorkerNumber *int
	// Calm keeps a processor free while the action is idle, so that a test which depends on timing need not wait when it wakes.
	// Only one processor is kept free, however many calm actions are idle, and none if the budget has only one.
	Calm  bool
	Lease Lease
	// An action that asks for more than the whole budget is given the whole budget.
	Memory    uint64
	Processes int
}

// A Lease is a claim on what the tests share outside their processes, such as ports and databases.
type Lease int

// The leases. They exclude each other as the two sides of a [sync.RWMutex] do.
const (
	NoLease Lease = iota
	SharedLease
	ExclusiveLease
	numLeases
)

// A Grant is what a running action has been given.
type Grant struct {
	Worker    int // no other running action has this number
	Memory    uint64
	Processes int
	// Idle(true) lends the action's processor to other actions while it only waits. Idle(false) takes it back at once, even if
	// more actions then compute than the budget has processors.
	Idle func(idle bool)
}

// A holding is what one running action has taken from the ledger.
type holding struct {
	Needs
	worker int
	isIdle bool
}

// A ledger keeps track of what is left of a Budget.
type ledger struct {
	Budget
	inUse     []bool // for each worker
	computing int    // running actions that are not idle
	calmIdle  int    // calm actions that are idle
	memory    uint64
	processes int
	leases    [numLeases]int // how many running actions hold each kind
}

func newLedger(b Budget) ledger { return ledger{Budget: b, inUse: make([]bool, b.Workers)} }

func (l *ledger) canLease(n Needs) bool {
	return l.leases[ExclusiveLease] == 0 && (n.Lease == SharedLease || l.leases[SharedLease] == 0) &&
		slices.Contains(l.inUse[:l.LeaseWorkers], false)
}

func (l *ledger) canAfford(n Needs) bool {
	if !n.Worker {
		return true
	}
	if n.WorkerNumber != nil && l.inUse[*n.WorkerNumber] {
		return false
	}
	processors := l.Processors
	if l.calmIdle > 0 && processors > 1 {
		processors--
	}
	n = l.clamp(n)
	return l.computing < processors && slices.Contains(l.inUse[:l.Workers], false) && l.memory+n.Memory <= l.Memory && l.processes+n.Processes <= l.Processes
}

func (l *ledger) clamp(n Needs) Needs {
	n.Memory, n.Processes = min(n.Memory, l.Memory), min(n.Processes, l.Processes)
	return n
}

func (l *ledger) take(n Needs) *holding {
	h := &holding{Needs: l.clamp(n)}
	if n.Worker {
		h.worker = slices.Index(l.inUse, false)
		if n.WorkerNumber != nil {
			h.worker = *n.WorkerNumber
		}
		l.inUse[h.worker] = true
		l.computing++
		l.memory += h.Memory
		l.processes += h.Processes
		l.leases[h.Lease]++
	}
	return h
}

func (l *ledger) release(h *holding) {
	if h.Worker {
		l.setIdle(h, false)
		l.inUse[h.worker] = false
		l.computing--
		l.memory -= h.Memory
		l.processes -= h.Processes
		l.leases[h.Lease]--
	}
}

func (l *ledger) setIdle(h *holding, idle bool) {
	if idle == h.isIdle {
		return
	}
	h.isIdle = idle
	change := -1
	if idle {
		change = 1
	}
	l.computing -= change
	if h.Calm {
		l.calmIdle += change
	}
}
