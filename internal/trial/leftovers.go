package trial

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/wire"
)

// Leftovers say what some tests left behind that a later test of the same process could notice. The zero value is unknown.
//
// The harness takes a snapshot before the first test, after each one that is not parallel, and after the last.
// A snapshot holds a digest of each package-level variable with all that it points to, and of the environment, the
// working directory and the number of open descriptors. Nothing is known of what passes between subtests, or between
// tests that run at the same time. Whatever a snapshot cannot compare makes the leftovers unknown: a goroutine that
// is still alive, a file, a child process, or a call into a package whose variables are not tracked.
type Leftovers struct {
	seen    bool              // snapshots were taken and compared
	unknown string            // the first reason why changed may be incomplete, or ""
	changed map[string]uint64 // for each name that changed, a digest of the values that it took on
	calls   []string          // the import paths of the called packages that have state which no snapshot sees
	isBlind bool              // they are unknown for another reason than calls, so the tests may have changed anything
	byTest  map[string]Leftovers
}

// KnownLeftovers returns the leftovers of a process in which each test changed the things given for it, to values with those digests.
func KnownLeftovers(changes map[string]map[string]uint64) Leftovers {
	whole := Leftovers{seen: true, byTest: map[string]Leftovers{}}
	for test, changed := range changes {
		whole.byTest[test] = Leftovers{seen: true, changed: changed}
		whole.add(whole.byTest[test])
	}
	return whole
}

// Of returns the part of the leftovers that is due to one test. Tests that ran at the same time share theirs.
func (l Leftovers) Of(test string) Leftovers { return l.byTest[test] }

// Known reports whether Changed is all that the tests changed.
func (l Leftovers) Known() bool { return l.seen && l.unknown == "" }

// WhyUnknown returns the first reason for which the leftovers are not known, or "" if they are.
func (l Leftovers) WhyUnknown() string {
	if !l.seen {
		return "no snapshot was taken"
	}
	return l.unknown
}

// Changed returns the sorted names of what differed from one snapshot to the next, even if a later test put it back.
// A name is that of a variable, such as "example.com/p.cache", or is "environment", "directory", "descriptors",
// "goroutines" or "files". The last two come only with leftovers that are unknown. Memory that several variables
// lead to counts for the first of them, and a variable that comes to share another's may make both differ.
func (l Leftovers) Changed() []string { return slices.Sorted(maps.Keys(l.changed)) }

// Touched returns the names of all that the tests changed, and the import paths of the packages whose hidden state they may
// have used. Two tests can affect each other only if their lists have a name in common. It reports false if the list may be
// incomplete.
func (l Leftovers) Touched() (names []string, isComplete bool) {
	return slices.Concat(l.Changed(), l.calls), l.seen && !l.isBlind
}

// None reports whether the tests are known to have changed nothing.
func (l Leftovers) None() bool { return l.Known() && len(l.changed) == 0 }

// Digest returns a hash of the values that a name from Changed took on, and of the tests after which it did. It is zero for a
// name that did not change.
func (l Leftovers) Digest(name string) uint64 { return l.changed[name] }

// Same reports whether two runs of the same tests are known to have made the same changes.
// That says something only if both began alike, so a mutant must not have been infected before the first test.
func (l Leftovers) Same(other Leftovers) bool {
	return l.Known() && other.Known() && maps.Equal(l.changed, other.changed)
}

// add makes l cover a later stretch of the same process as well.
func (l *Leftovers) add(later Leftovers) {
	l.seen = true
	l.unknown = cmp.Or(l.unknown, later.unknown)
	l.isBlind = l.isBlind || later.isBlind
	for _, call := range later.calls {
		l.calls = appendNew(l.calls, call)
	}
	for name, digest := range later.changed {
		l.change(name, digest)
	}
}

// change mixes one more digest into that of a name.
func (l *Leftovers) change(name string, digest uint64) {
	if l.changed == nil {
		l.changed = map[string]uint64{}
	}
	l.changed[name] = xxhash.Sum64(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, l.changed[name]), digest))
}

// setUnknown makes the leftovers unknown, unless the reason is empty.
func (l *Leftovers) setUnknown(reason string) {
	l.unknown = cmp.Or(l.unknown, reason)
	l.isBlind = l.isBlind || reason != ""
	if reason == wire.Goroutines || reason == wire.Files {
		l.change(reason, 0)
	}
}

// addCall makes the leftovers unknown because of the hidden state of one package, and nothing else.
func (l *Leftovers) addCall(reason, path string) {
	l.unknown, l.calls = cmp.Or(l.unknown, reason), appendNew(l.calls, path)
}

// A stateReader turns the records of a block's State log into leftovers. It works stretch by stretch, where a stretch is the
// time between two snapshots. What changed in a stretch counts for every test that ran in it.
type stateReader struct {
	// hidesState reports whether a call into a package can change what no snapshot sees.
	hidesState func(path string, tracked map[string]bool) bool

	whole   Leftovers
	byTest  map[string]Leftovers
	tracked map[string]bool // the packages whose variables the snapshots cover

	snapshots int
	stretch   Leftovers // since the previous snapshot
	tests     []string  // those that ran in the stretch
	before    string    // why the previous snapshot was incomplete, which spoils this stretch as well
	now       string    // the same for the snapshot being read
	lasting   string    // a reason that holds for the rest of the process
	seeded    bool      // the functions of math/rand have been given a seed
	draws     string    // the record of a call in the stretch that draws numbers from math/rand

	inSnapshot, ended bool
}

func (s *stateReader) read(log []byte) {
	s.byTest, s.tracked = map[string]Leftovers{}, map[string]bool{}
	for record := range wire.Records(log) {
		text := string(record.Text)
		switch record.Kind {
		case wire.TrackedRecord:
			s.tracked[text] = true
		case wire.RunningRecord:
			s.tests = appendNew(s.tests, text)
		case wire.SnapshotRecord:
			s.inSnapshot = true
			if s.ended {
				s.whole.setUnknown("TestMain runs the tests more than once")
			}
		case wire.UseRecord:
			s.use(text)
		case wire.UnknownRecord:
			s.now = text
		case wire.DigestRecord:
			// The order of parallel tests is left to chance, so it must not count.
			s.stretch.change(text, uint64(record.Number)^xxhash.Sum64String(strings.Join(slices.Sorted(slices.Values(s.tests)), " ")))
		case wire.SnapshotEndRecord:
			s.endSnapshot()
		case wire.LastSnapshotRecord:
			s.ended = true
		}
	}
}

// use handles a UseRecord, which says that code has run which may call into a package with state of its own. The text is the
// import path and, for the standard library, a space and the function's name. The prefix [wire.Lasting] extends the doubt to
// the rest of the process.
func (s *stateReader) use(text string) {
	callee, isLasting := strings.CutPrefix(text, wire.Lasting)
	path, name, isStandard := strings.Cut(callee, " ")
	reason := "a call into " + path
	if isStandard {
		reason = "a call of " + path + "." + name
	}
	switch {
	case !s.hidesState(path, s.tracked):
		return
	case path == "math/rand" && name != "Seed":
		// Until there is a seed, no test can tell how many numbers another has drawn.
		if s.draws == "" || isLasting {
			s.draws = text
		}
		return
	case path == "math/rand":
		s.seeded = true
	}
	s.stretch.addCall(reason, path)
	if isLasting {
		s.lasting = cmp.Or(s.lasting, reason)
	}
}

func (s *stateReader) endSnapshot() {
	if s.seeded && s.draws != "" {
		s.stretch.addCall("numbers drawn from math/rand after a call of Seed", "math/rand")
	}
	if !strings.HasPrefix(s.draws, wire.Lasting) {
		s.draws = ""
	}
	// What the first snapshot reports is the state that the tests start from, and no change.
	if s.snapshots > 0 {
		if s.before != "" {
			s.stretch.changed = nil // The digests were compared with those of some earlier snapshot.
		}
		for _, reason := range []string{s.now, s.before, s.lasting} {
			s.stretch.setUnknown(reason)
		}
		s.whole.add(s.stretch)
		for _, test := range s.tests {
			left := s.byTest[test]
			left.add(s.stretch)
			s.byTest[test] = left
		}
	}
	s.snapshots++
	s.stretch, s.tests, s.before, s.now, s.inSnapshot = Leftovers{}, nil, s.now, "", false
}

// setUnknown makes all leftovers unknown, for a reason that cannot be traced to one test.
func (s *stateReader) setUnknown(reason string) {
	s.whole.setUnknown(reason)
	for test, left := range s.byTest {
		left.setUnknown(reason)
		s.byTest[test] = left
	}
}

// addLeftovers completes the outcome of a request for leftovers. It reports false if the process ended during a snapshot.
// Taking the snapshot, or the time that it took, may then have caused the failure, so the trial must be repeated without
// leftovers.
func (w *Worker) addLeftovers(r Request, o *Outcome) bool {
	b := w.Block()
	s := stateReader{hidesState: func(path string, tracked map[string]bool) bool {
		return w.pool.project.HidesState(r.Suite.Links[path], tracked)
	}}
	s.read(b.StateLog())
	if r.FailFast && !o.Passed() { // No test would have come after the failure.
		return !s.inSnapshot
	}
	untracked := w.pool.project.MustTrack(r.Suite, s.tracked)
	switch {
	case s.snapshots == 0:
	case !s.ended || b.StateLen > wire.MaxStateBytes:
		s.setUnknown("the tests did not run to their end")
	case untracked != "":
		s.setUnknown("the variables of " + untracked + " are not tracked")
	case w.tree.Changed() || r.Room.InPlace || r.Room.Home:
		s.setUnknown(wire.Files)
	case o.Effects.Children || o.Forked:
		s.setUnknown("a child process")
	case o.Effects.SharesState:
		s.setUnknown("a port, a server or a file outside the worker's directories")
	}
	o.Leftovers = s.whole
	o.Leftovers.byTest = s.byTest
	return !s.inSnapshot
}
