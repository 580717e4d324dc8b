package engine

import (
	"slices"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/store/reuse"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/trial"
)

// An Event is something that has happened in a run. It is one of the types in this file.
type Event interface{ isEvent() }

// A Listener is told of each event. The run waits for it, so it must be quick.
type Listener func(Event)

// Began says that the run has reached a phase. Phases overlap, and each is announced when its first action is ready.
type Began struct{ Phase string }

// Loaded says where the modules are, and from which directory the user sees them.
type Loaded struct {
	Roots result.Roots
	Dir   string
}

// Planned says how many mutants the current phase will judge.
type Planned struct{ Mutants int }

// Estimated says how long the rest of the phase is expected to take.
type Estimated struct{ Wall time.Duration }

// Noticed tells the user something.
type Noticed struct {
	result.Notice
	// Transient marks advice that is useful only while the run lasts, and is left out of the report.
	Transient bool
}

// Tried says that a trial or a build of a mutant has ended.
type Tried struct {
	Activity string // a heading for the summary of where the time went; see activityOf
	Wall     time.Duration
}

// Judged gives a mutant its verdict, or a provisional one that a later event replaces.
type Judged struct {
	Mutant result.Mutant
	// Grounds is nil if the verdict was not reached by the rules of package judge.
	Grounds *Grounds
}

// Grounds are what a verdict rests on.
type Grounds struct {
	Package *project.Package
	Suites  []*judge.Suite // all that judge the mutant
	Killer  *judge.Suite   // nil unless it was detected
	Inputs  trial.Inputs   // what the mutant's own trials read
	// Outdated says why a stored verdict was not reused. It is empty if there was none.
	Outdated string

	// The keeper stores these with the verdict, so that it can outlast an edit.
	footings map[string]judge.Footing
	earlier  reuse.Earlier
}

// Distrusted says that some verdicts no longer stand, whichever run made them.
type Distrusted struct{ store.Distrust }

func (Began) isEvent()      {}
func (Loaded) isEvent()     {}
func (Planned) isEvent()    {}
func (Estimated) isEvent()  {}
func (Noticed) isEvent()    {}
func (Tried) isEvent()      {}
func (Judged) isEvent()     {}
func (Distrusted) isEvent() {}

// A stream hands each event to all listeners, in the same order. Only emit and notify are safe for concurrent use.
type stream struct {
	mu        sync.Mutex
	listeners []Listener
	noticed   []result.Notice // those already given in the current query, which are not repeated
}

// subscribe adds a listener until the function that it returns is called. Subscriptions must end in reverse order.
func (s *stream) subscribe(l Listener) (unsubscribe func()) {
	before := len(s.listeners)
	s.listeners = append(s.listeners, l)
	return func() { s.listeners = s.listeners[:before] }
}

// mute keeps the current listeners from hearing any event until the function that it returns is called.
func (s *stream) mute() (unmute func()) {
	listeners, noticed := s.listeners, s.noticed
	s.listeners, s.noticed = nil, nil
	return func() { s.listeners, s.noticed = listeners, noticed }
}

func (s *stream) emit(event Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if event, ok := event.(Noticed); ok {
		if slices.Contains(s.noticed, event.Notice) {
			return
		}
		s.noticed = append(s.noticed, event.Notice)
	}
	for _, listener := range s.listeners {
		listener(event)
	}
}

// notify emits those of the notices that the current query has not given yet.
func (s *stream) notify(notices ...result.Notice) {
	for _, notice := range notices {
		s.emit(Noticed{Notice: notice})
	}
}
