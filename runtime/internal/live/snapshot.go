//go:build gomut_injected && (linux || darwin)

package live

import (
	_ "unsafe"

	"github.com/gomut/gomut/internal/wire"
)

// A snapshotter is the [Tracker] that reports the state which tests share: before the first test, after each
// one that is not parallel, and after the last. It writes to the block's State log.
//
// It reads variables only while every other goroutine belongs to package testing and is waiting, so nothing writes to them
// meanwhile. If a test has left a goroutine running, the snapshot is reported as incomplete. It would be so anyway, because
// that goroutine's stack is state which no digest covers.
type snapshotter struct {
	running uint32 // the number of tests that have begun and not ended, including paused parallel tests
	runs    int    // how often testing.M.Run has been called

	variables []variable
	digests   map[string]uint64 // the digest that was last reported for each name
	tempDir   string

	began, spent int64 // when the tests began, and the time spent on snapshots since, in nanoseconds
	wasBusy      bool  // the last call of awaitGoroutines failed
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
	// Each test that is still running has a goroutine. An example runs on the main goroutine, but package testing starts
	// another to copy its output, so the count is the same.
	if !block.Together && (t == nil || !isParallel(t)) {
		s.take(int(s.running), t == nil)
	}
	atomicAdd(&s.running, -1)
}

func (s *snapshotter) AfterTests() {
	s.take(0, false)
	reportState(wire.LastSnapshotRecord, 0, "")
}

// isParallel reports whether a test has called Parallel. Package testing keeps that in an unexported field.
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
	// The snapshot after an example leaves out os.Stdout. An object is hashed for the first variable that leads to it (see
	// digester.labels), so os.Stdout goes last, where leaving it out cannot change another variable's digest.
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

// take reports a snapshot. The parameter goroutines says how many goroutines package testing has running, besides the main
// one. The parameter inExample says that an example is running, so that package testing has replaced os.Stdout by a pipe.
func (s *snapshotter) take(goroutines int, inExample bool) {
	start := Now()
	reportState(wire.SnapshotRecord, 0, "")
	reportUses()
	switch {
	case block.Failed && block.FailFast: // The mutant is detected, so its leftovers do not matter.
		reportState(wire.UnknownRecord, 0, "a test has failed")
	case !s.awaitGoroutines(1 + goroutines):
		reportState(wire.UnknownRecord, 0, wire.Goroutines)
	case !isEmptyDir(s.tempDir):
		reportState(wire.UnknownRecord, 0, wire.Files)
	case s.spent > 250*millisecond+(start-s.began-s.spent)/10: // Snapshots may take 250 ms, plus a tenth of the tests' time.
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

// awaitGoroutines waits briefly for goroutines that are about to end, and reports whether exactly want goroutines remain.
func (s *snapshotter) awaitGoroutines(want int) bool {
	// On a busy machine all of the time may pass while the process has no processor, so there is a least number of naps too.
	patience, naps := int64(20*millisecond), 8
	if s.wasBusy { // Those that outlasted the last wait probably still run, and a full wait after every test would add up.
		patience, naps = millisecond/2, 0
	}
	for start := Now(); numGoroutine() > want && (Now()-start < patience || naps > 0); {
		if Now()-start < millisecond/10 {
			gosched()
		} else {
			sleep(millisecond / 4)
			naps--
		}
	}
	s.wasBusy = numGoroutine() != want
	return !s.wasBusy
}

// isEmptyDir reports whether dir can be read and is empty. It makes the system calls itself, because package os would report
// the directory as one of the test's inputs.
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

// report writes a digest to the log, unless it is the same as in the previous snapshot.
func (s *snapshotter) report(name string, digest uint64) {
	if last, ok := s.digests[name]; !ok || last != digest {
		s.digests[name] = digest
		reportState(wire.DigestRecord, digest, name)
	}
}

// reportProcess reports the state that lies outside variables: the environment, the working directory and the number of open
// descriptors.
func (s *snapshotter) reportProcess(inExample bool) {
	// The initial environment differs from one worker to another, so only the changes to it are hashed: the hashes of the
	// current entries, minus those of the initial ones. A sum also ignores the order of the entries.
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

	// An open file can hold a lock, and an open socket a port. The system hands out the lowest free numbers, so only the low
	// descriptors are counted. Asking for a descriptor's flags (F_GETFD) fails if it is not open.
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

// reportVariables reports the digest of each tracked variable. The digester follows raw addresses, so the garbage collector
// is off meanwhile, and a bad address causes a panic rather than a crash. Any panic makes the snapshot incomplete.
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
