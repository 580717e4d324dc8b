package trial

import (
	"sync"

	"github.com/gomut/gomut/internal/wire"
)

// Network is what a process and its descendants have done with sockets.
type Network struct {
	// Private says that they are known to have talked to nobody but themselves, as with package httptest.
	Private bool
	Ports   map[int]bool // on which they have listened
	// FixedPortTests lists the tests that asked for a port by its number, other than those that had waited for their turn.
	// The empty name stands for code that belongs to no single test.
	FixedPortTests []string
	// PortBusy says that the tests asked for a port by its number and did not get to listen on it, or that another trial asked
	// for the same port while they ran. It is set only after a failure, or if the request has Turns.
	PortBusy bool
}

// A socketUse is the TCP ports that one trial has used.
type socketUse struct {
	fixed, listened, called map[int]bool // asked for by number, listened on, and connected to
	other                   bool         // it used another kind of socket; see [sandbox.OtherSocket]
}

func add(set *map[int]bool, port int) {
	if *set == nil {
		*set = map[int]bool{}
	}
	(*set)[port] = true
}

// bind records a request for a port by its number, and reports whether the port is a fixed one. A test often has the system
// pick a free port, closes it, and then asks for it by its number; that port is not fixed.
func (s *socketUse) bind(port int) (isFixed bool) {
	if !s.listened[port] {
		add(&s.fixed, port)
	}
	return s.fixed[port]
}

func (s *socketUse) listen(port int)  { add(&s.listened, port) }
func (s *socketUse) connect(port int) { add(&s.called, port) }

// addRecorded adds the uses of package net that the harness has recorded, and reports whether that record is complete for the
// test's own process. For a monitored trial it adds only the ports listened on, which some containers keep the monitor from
// reading.
func (s *socketUse) addRecorded(b *wire.Block, monitored bool) (complete bool) {
	for record := range wire.Records(b.InputLog()) {
		port := int(record.Number)
		switch {
		case record.Kind == wire.ListenRecord && port > 0:
			s.listen(port)
		case monitored:
		case record.Kind == wire.ConnectRecord:
			s.connect(port)
		case record.Kind == wire.OtherSocketRecord:
			s.other = true
		}
	}
	return b.SocketsWatched && b.InputsLen <= wire.MaxInputBytes
}

func (s *socketUse) network(complete bool) Network {
	n := Network{Private: complete && !s.other, Ports: s.listened}
	for port := range s.called {
		n.Private = n.Private && s.listened[port]
	}
	return n
}

// wasRefused reports whether a fixed port was asked for and never listened on.
func (s *socketUse) wasRefused() bool {
	for port := range s.fixed {
		if !s.listened[port] {
			return true
		}
	}
	return false
}

// A portRegistry knows which fixed ports the running trials have asked for. The monitor never sees the result
// of a call, but two trials that want the same port at the same time cannot both be sure to get it.
type portRegistry struct {
	mu      sync.Mutex
	claims  map[*observer]map[int]bool
	clashed map[*observer]bool
}

func newPortRegistry() *portRegistry {
	return &portRegistry{claims: map[*observer]map[int]bool{}, clashed: map[*observer]bool{}}
}

func (r *portRegistry) claim(port int, trial *observer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for other, ports := range r.claims {
		if other != trial && ports[port] {
			r.clashed[trial], r.clashed[other] = true, true
		}
	}
	if r.claims[trial] == nil {
		r.claims[trial] = map[int]bool{}
	}
	r.claims[trial][port] = true
}

// release forgets a trial that has ended, and reports whether it clashed with another.
func (r *portRegistry) release(trial *observer) (clashed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	clashed = r.clashed[trial]
	delete(r.claims, trial)
	delete(r.clashed, trial)
	return clashed
}
