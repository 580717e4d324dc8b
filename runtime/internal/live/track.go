package live

// This file is how packages announce the state that one test can leave behind for the next. The wrapper
// writes the calls (see schemata.Package.RewriteAndTrack), and snapshot.go reports on the state.

// Variables holds pointers to package-level variables.
type Variables = []any

// A trackedPackage is what one call of Track has announced.
type trackedPackage struct {
	path      string
	names     string // the names of the variables, one per line
	variables Variables
	callees   string // for each flag in used, the text of its wire.UseRecord, one per line
	used      []Switch
}

var tracked []trackedPackage

// Track announces a package's variables, and the flags that it sets when it uses a function that may change state which no
// snapshot sees. The parameters are the fields of a trackedPackage. Track does nothing unless the driver has asked for
// leftovers.
func Track(path, names string, variables func() Variables, callees string, used []Switch) {
	if isOwner && block.Leftovers {
		tracked = append(tracked, trackedPackage{path, names, variables(), callees, used})
	}
}

// Use sets one of the flags that were given to Track or RegisterFunctions. It writes only if the flag is not yet set, since
// many goroutines may call it, and writes to shared memory would slow them all.
func Use(flag *Switch) {
	if !*flag {
		*flag = true
	}
}

// A Tracker is told by the harness how far the tests have come.
type Tracker interface {
	BeforeTests()
	TestBegan(name string)
	// TestEnded takes the test's *testing.T or *testing.F, or nil for an example.
	TestEnded(name string, t any)
	AfterTests()
}

// newTracker is set by snapshot.go. The wrapper compiles that file only for the systems and Go versions whose memory layouts
// are known (see layout.go).
var newTracker func() Tracker

// NewTracker returns a Tracker that reports leftovers, if the driver has asked for them and they can be seen.
// Otherwise it returns one that does nothing.
func NewTracker() Tracker {
	if block.Leftovers && newTracker != nil {
		return newTracker()
	}
	return idleTracker{}
}

type idleTracker struct{}

func (idleTracker) BeforeTests()          {}
func (idleTracker) TestBegan(string)      {}
func (idleTracker) TestEnded(string, any) {}
func (idleTracker) AfterTests()           {}
