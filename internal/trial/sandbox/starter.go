package sandbox

import "runtime"

// A starter is a thread that is confined and monitored, so that the processes which it starts are too.
// Inheriting the restrictions costs nothing, whereas a helper program that applied them would double the time that a process
// takes to start.
type starter struct {
	jobs       chan func()
	monitor    *monitor // nil where the system offers none
	isCPUBound bool     // only its own thread uses this
}

func newStarter(writable []string) (*starter, error) {
	s := &starter{jobs: make(chan func())}
	ready := make(chan error)
	go s.serve(writable, ready)
	return s, <-ready
}

func (s *starter) serve(writable []string, ready chan<- error) {
	// The thread is never unlocked, so it ends with this goroutine and no other runs under its restrictions.
	runtime.LockOSThread()
	if onMainThread() {
		// The main thread must not be confined, since it stands for the whole process and never ends. Keeping it locked here
		// forces the new goroutine onto another thread.
		defer runtime.UnlockOSThread()
		other := make(chan error)
		go s.serve(writable, other)
		ready <- <-other
		return
	}
	if err := confineThread(writable); err != nil {
		ready <- err
		return
	}
	s.monitor = monitorThread()
	ready <- nil
	for job := range s.jobs {
		job()
	}
}

func (s *starter) close() { close(s.jobs) }

// CanMonitor reports whether this system lets gomut see the [Event] values of the processes that it starts.
func CanMonitor() bool {
	s, err := newStarter(nil)
	defer s.close()
	return err == nil && s.monitor != nil
}
