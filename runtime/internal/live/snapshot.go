//go:build gomut_injected && (linux || darwin)

package live

import (
	_ "unsafe"

	"github.com/gomut/gomut/internal/wire"
)

// A snapshotter is the [Tracker] that reports the state which tests share: before the first test, after each
// one that is not parallel, and after the last. It writes to the block's State log.
//
// It looks only while every other goroutine is one of package testing's and is waiting. That keeps it safe from
// concurrent writers, and nothing is lost by it: the stack of any other goroutine is state that no digest sees.
type snapshotter struct {
	running uint32 // tests that have begun and not ended, as paused parallel ones have
	runs    int    // calls of m.Run

	variables []variable
	digests   map[string]uint64 // the latest that were reported
	tempDir   string

	began, spent int64 // nanoseconds
	wasBusy      bool  // other goroutines outlasted the latest wait for them
}

type variable struct {
	name string
	value
}

var _ = enableSnapshots()

func enableSnapshots() bool {
	newTracker = func() Tracker { return &snapshotter{digests: map[string]uint64{}} }
	return true
}

//go:linkname numGoroutine runtime.NumGoroutine
func numGoroutine() int

//go:linkname gosched runtime.Gosched
func gosched()

//go:linkname sleep time.Sleep
func sleep(nanoseconds int64)

//go:linkname setGCPercent runtime/debug.setGCPercent
func setGCPercent(percent int32) int32

//go:linkname setPanicOnFault runtime/debug.setPanicOnFault
func setPanicOnFault(enabled bool) bool

//go:linkname startPoller runtime.netpollGenericInit
func startPoller()

//go:linkname currentEnviron syscall.Environ
func currentEnviron() []string

//go:linkname getwd syscall.Getwd
func getwd() (string, error)

//go:linkname fcntl syscall.fcntl
func fcntl(fd, command, arg int) (int, error)

//go:linkname readDirent syscall.ReadDirent
func readDirent(fd int, buffer []byte) (int, error)

//go:linkname parseDirent syscall.ParseDirent
func parseDirent(buffer []byte, limit int, names []string) (consumed, count int, all []string)

const millisecond = 1e6

func reportState(kind wire.Kind, number uint64, text string) {
	record(block.State[:], &block.StateLen, kind, int64(number), text)
}

func (s *snapshotter) BeforeTests() {
	s.runs++
	if s.runs == 1 {
		s.began, s.tempDir = Now(), lookup(environ(), "TMPDIR")
		s.listVariables()
		startPoller() // Otherwise the first test to open a file would seem to leave the poller's descriptors behind.
	}
	s.take(0, false)
}

func (s *snapshotter) TestBegan(name string) {
	atomicAdd(&s.running, 1)
	reportState(wire.RunningRecord, 0, name)
}

func (s *snapshotter) TestEnded(name string, t any) {
	reportState(wire.RunningRecord, 0, name)
	// Each test that is still running has a goroutine. An example has none, but one copies its output.
	if !block.Together && (t == nil || !isParallel(t)) {
		s.take(int(s.running), t == nil)
	}
	atomicAdd(&s.running, -1)
}

func (s *snapshotter) AfterTests() {
	s.take(0, false)
	reportState(wire.LastSnapshotRecord, 0, "")
}

func isParallel(t any) bool { return *at[bool](pointee(t).field("common").field("isParallel").address) }

// listVariables reports the tracked packages, and lists each of their variables once.
func (s *snapshotter) listVariables() {
	seen := map[string]bool{}
	var stdout []variable
	for _, pkg := range tracked {
		reportState(wire.TrackedRecord, 0, pkg.path)
		names := pkg.names
		for _, pointer := range pkg.variables {
			var name string
			name, names = cutLine(names)
			v := variable{name, pointee(pointer)}
			switch {
			case seen[name]:
			case name == "os.Stdout":
				stdout = append(stdout, v)
			default:
				s.variables = append(s.variables, v)
			}
			seen[name] = true
		}
	}
	// Some snapshots leave os.Stdout out. As the last, it has no bearing on the labels in other digests.
	s.variables = append(s.variables, stdout...)
}

func cutLine(text string) (line, rest string) {
	for i := range len(text) {
		if text[i] == '\n' {
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// take reports a snapshot. Beside the main goroutine, package testing has the given number of its own.
// During an example it has also put a pipe in the place of os.Stdout.
func (s *snapshotter) take(goroutines int, inExample bool) {
	start := Now()
	reportState(wire.SnapshotRecord, 0, "")
	reportUses()
	switch {
	case block.Failed && block.FailFast: // The mutant is detected, so nobody will ask.
		reportState(wire.UnknownRecord, 0, "a test has failed")
	case !s.awaitGoroutines(1 + goroutines):
		reportState(wire.UnknownRecord, 0, wire.Goroutines)
	case !isEmptyDir(s.tempDir):
		reportState(wire.UnknownRecord, 0, wire.Files)
	case s.spent > 250*millisecond+(start-s.began-s.spent)/10:
		reportState(wire.UnknownRecord, 0, "the snapshots take too long")
	default:
		s.reportProcess(inExample)
		s.reportVariables(inExample)
	}
	reportState(wire.SnapshotEndRecord, 0, "")
	s.spent += Now() - start
}

// reportUses reports the flags that have been set since the last snapshot, and clears them.
func reportUses() {
	for _, pkg := range tracked {
		callees := pkg.callees
		for i := range pkg.used {
			var callee string
			callee, callees = cutLine(callees)
			if pkg.used[i] {
				pkg.used[i] = false
				reportState(wire.UseRecord, 0, callee)
			}
		}
	}
}

// awaitGoroutines gives goroutines that are on their way out a moment to end, and reports whether they did.
func (s *snapshotter) awaitGoroutines(want int) bool {
	patience := int64(20 * millisecond)
	if s.wasBusy { // They are probably the same ones, and waiting after every test would add up.
		patience = millisecond / 2
	}
	for start := Now(); numGoroutine() > want && Now()-start < patience; {
		if Now()-start < millisecond/10 {
			gosched()
		} else {
			sleep(millisecond / 4)
		}
	}
	s.wasBusy = numGoroutine() != want
	return !s.wasBusy
}

// isEmptyDir goes round package os, which would report the directory as one of the test's inputs.
func isEmptyDir(dir string) bool {
	fd, err := open(dir, 0, 0)
	if err != nil {
		return false
	}
	defer closeFile(fd) //nolint:errcheck // Nothing was written.
	buffer := make([]byte, 2048)
	n, err := readDirent(fd, buffer)
	if err != nil {
		return false
	}
	_, count, _ := parseDirent(buffer[:n], 1, nil)
	return count == 0
}

func (s *snapshotter) report(name string, digest uint64) {
	if last, ok := s.digests[name]; !ok || last != digest {
		s.digests[name] = digest
		reportState(wire.DigestRecord, digest, name)
	}
}

// reportProcess reports what the system keeps for the process.
func (s *snapshotter) reportProcess(inExample bool) {
	// Each worker starts with other variables, so only the difference from those counts. A sum also ignores their order.
	var env uint64
	for _, entry := range currentEnviron() {
		env += hashText(1, entry)
	}
	for _, entry := range environ() {
		env -= hashText(1, entry)
	}
	s.report(wire.Environment, env)

	dir, _ := getwd() // A directory that is gone differs from any other.
	s.report(wire.Directory, hashText(1, dir))

	// An open file can hold a lock, and an open socket a port. The system hands out the lowest free numbers.
	const getFlags, lowDescriptors = 1, 128
	var descriptors uint64
	for fd := range lowDescriptors {
		if _, err := fcntl(fd, getFlags, 0); err == nil {
			descriptors++
		}
	}
	if !inExample {
		s.report(wire.Descriptors, descriptors)
	}
}

func (s *snapshotter) reportVariables(inExample bool) {
	var name string
	defer setGCPercent(setGCPercent(-1))
	defer setPanicOnFault(setPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case string:
			reportState(wire.UnknownRecord, 0, name+" cannot be compared: "+cause)
		default:
			reportState(wire.UnknownRecord, 0, name+" cannot be compared: it leads to memory that cannot be read")
		}
	}()
	d := digester{labels: map[object]uint64{}, roles: map[*rtype]role{}}
	for _, v := range s.variables {
		name = v.name
		if !inExample || name != "os.Stdout" {
			s.report(name, d.digest(name, v.value))
		}
	}
}
