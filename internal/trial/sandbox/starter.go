package sandbox

import "runtime"

// A starter is a thread that is confined, so that the processes which it starts are too.
// That costs them nothing, where a helper program would double the time that they take to start.
type starter struct{ jobs chan func() }

func newStarter(writable []string) (*starter, error) {
	s := &starter{jobs: make(chan func())}
	ready := make(chan error)
	go s.serve(writable, ready)
	return s, <-ready
}

func (s *starter) serve(writable []string, ready chan<- error) {
	runtime.LockOSThread() // for good, so that the thread ends with this goroutine
	if onMainThread() {    // which stands for the whole process, and never ends
		defer runtime.UnlockOSThread()
		other := make(chan error)
		go s.serve(writable, other)
		ready <- <-other
		return
	}
	err := confineThread(writable)
	if ready <- err; err != nil {
		return
	}
	for job := range s.jobs {
		job()
	}
}
