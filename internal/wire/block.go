// Package wire lays out the memory that the driver shares with a test process and its children. The driver is the gomut
// process that starts the test binary. Shared memory, unlike a pipe or a file written at exit, holds what happened however
// the process ends.
//
// This file is also compiled into test binaries, so it imports nothing.
package wire

// Magic starts every Block, so that a process can tell a Block from any other file. In little-endian order its bytes are
// "gomut" and a 1.
const Magic = 0x01_74_75_6d_6f_67

// On Unix, a process finds its Block at the file descriptor Descriptor, which a child inherits even if its environment is
// replaced. On Windows, the environment variable NameVar holds the name of the shared memory.
const (
	Descriptor = 61
	NameVar    = "GOMUT_BLOCK"
)

// MutantVar names the environment variable that activates a mutant.
const MutantVar = "GOMUT_MUTANT"

// A mutant's ID is a hash of its package, a hyphen, and a hash of its site. These are the lengths in characters.
const (
	PackageHashLen = 8
	SiteHashLen    = 11
	IDLen          = PackageHashLen + 1 + SiteHashLen
)

// Limits of one test binary. Pages that are never touched cost nothing.
const (
	MaxSites      = 4 << 20
	MaxFunctions  = 4 << 20
	MaxPlanBytes  = 4 << 20
	MaxTurnBytes  = 1 << 20
	MaxEventBytes = 128 << 20
	MaxInputBytes = 4 << 20
	MaxStateBytes = 16 << 20
)

// A Block is the whole shared memory. The driver writes its request into the Header, Plan and Turns, and the process reports
// in the Header and the other fields.
type Block struct {
	Header
	Plan    [MaxPlanBytes]byte  // names of the tests to run, in order, one per line
	Turns   [MaxTurnBytes]byte  // names of the tests that must wait for their turn (see TurnsAsked), one per line
	Cells   [MaxSites]Cell      // the marks of each site
	Entered [MaxFunctions]bool  // for each function, whether it has run since the last EnteredRecord
	Events  [MaxEventBytes]byte // a log of the tests that began and ended, and the code that they ran
	Inputs  [MaxInputBytes]byte // a log of the files, environment variables and ports that were used
	State   [MaxStateBytes]byte // a log of the snapshots, which show what the tests leave behind
}

// A Header holds the driver's request and the progress of the process.
type Header struct {
	Magic uint64

	// The driver's request.
	Mutant    [IDLen]byte // the ID of the mutant to activate, or all zero for none
	PlanLen   uint32      // the bytes used in Plan; zero runs every test
	TurnsLen  uint32      // the bytes used in Turns
	Probe     bool        // record marks in Cells
	Trace     bool        // also report the binary's sites, and the marks of each test
	Watch     bool        // notice a failure even in a test that never returns
	FailFast  bool        // run nothing more after a failure
	Counting  bool        // count steps in Counters; the driver may set this while the process runs
	Leftovers bool        // report in State what the tests leave behind
	Together  bool        // with Leftovers, take snapshots only before the first test and after the last

	LeavesLoops bool // make a test that has failed return at the next iteration of one of its loops

	// What the process reports.
	Activated      bool   // the binary holds Mutant
	Failed         bool   // a test has failed
	Ended          bool   // package testing ran to its end
	SocketsWatched bool   // package net's use of sockets is recorded in Inputs
	Owner          int32  // the ID of the process that the driver started, as opposed to its children
	Started        uint32 // the number of tests that have begun
	Sites          uint32 // the elements used in Cells
	Functions      uint32 // the elements used in Entered
	EventsLen      uint32 // the bytes used in Events; a value above its size means that records were lost
	InputsLen      uint32 // the same for Inputs
	StateLen       uint32 // the same for State

	// Some tests, such as those that listen on a fixed port, cannot run in two trials at once, so the trials take turns.
	// Before such a test the harness raises TurnsAsked, and waits until the driver has raised TurnsGranted to match. After
	// the test it raises TurnsEnded.
	TurnsAsked, TurnsGranted, TurnsEnded uint32

	Counters [1 << CounterBits]Counter
}

// CounterBits is the base-2 logarithm of the number of Counters.
const CounterBits = 5

// A Counter counts the steps of some of the goroutines. It is padded to have a cache line to itself, because threads that
// all write to one cache line take several times as long over a tight loop.
type Counter struct {
	_     [120]byte
	Steps uint64
}

// Steps returns the number of loop iterations, backward jumps and calls since Counting was set. The counters are not atomic,
// so the total may be too low if threads happen to share one.
func (h *Header) Steps() (total uint64) {
	for i := range h.Counters {
		total += h.Counters[i].Steps
	}
	return total
}

// Marks say what an unmutated run did at a mutant's site.
type Marks uint8

// The marks.
const (
	Reached  Marks = 1 << iota
	Infected       // the mutant would have computed something else
)

// A Cell holds the marks of one site. Reached and Infected have a byte each, and not a bit, so that goroutines which set
// them at the same time cannot undo each other's writes.
type Cell struct {
	Reached, Infected bool
	Recent            Marks // the marks made since the last MarksRecord
	// Open counts the evaluations of the original code that have begun and not ended. One that never ends has panicked. The
	// mutant skips that evaluation and so may not panic, which makes the site infected.
	Open int32
}

// Marks returns all that the cell has recorded.
func (c *Cell) Marks() Marks {
	switch {
	case c.Infected || c.Open != 0:
		return Reached | Infected
	case c.Reached:
		return Reached
	}
	return 0
}

// A Kind says what a record in Events, Inputs or State means. A record is the length of its text in four bytes, its Kind in
// one, a number in eight, and the text. The Kind is written last, so it is zero in a record that was never finished.
type Kind uint8

// RecordHeaderLen is the length of a record without its text.
const RecordHeaderLen = 4 + 1 + 8

// Records in Events. A PassRecord, FailRecord or SkipRecord ends a test, and has the same fields as a StartRecord.
const (
	PackageRecord Kind = iota + 1 // text: the package's hash and its sites' hashes; number: the index of its first cell
	StartRecord                   // text: a test's name; number: nanoseconds since the harness was installed
	PassRecord
	FailRecord
	SkipRecord
	MarksRecord     // text: four bytes for each marked site, holding cell index<<2 | Marks; number: the steps so far
	FunctionsRecord // text: a package's path and its functions' names, one per line; number: the first one's index in Entered
	EnteredRecord   // text: four bytes for each function that has run, holding its index in Entered
)

// Records in State, which show what tests leave behind for one another.
//
// A UseRecord says that code has run which may call a function whose state no snapshot sees. Its text is the function's
// import path. For the standard library, a space and the function's name follow, as in "log SetOutput".
const (
	TrackedRecord      Kind = iota + 64 // text: a package whose variables are in the snapshots
	RunningRecord                       // text: a test that has begun or ended
	SnapshotRecord                      // a snapshot begins; the records up to the SnapshotEndRecord belong to it
	UseRecord                           // text: see above
	DigestRecord                        // text: the name of something that is new or has changed; number: its digest
	UnknownRecord                       // text: why the snapshot is incomplete
	SnapshotEndRecord                   // the snapshot is over
	LastSnapshotRecord                  // the snapshot that has just ended came after the last test
)

// Lasting starts the text of a UseRecord whose effects may show in any later test.
const Lasting = "+"

// The names in a DigestRecord or an UnknownRecord that are not those of variables.
const (
	Environment = "environment"
	Directory   = "directory"
	Descriptors = "descriptors"
	Goroutines  = "goroutines"
	Files       = "files"
)

// Records in Inputs. The text of the first four is the name of the environment variable, file or directory.
const (
	GetenvRecord Kind = iota + 16
	StatRecord
	OpenRecord
	ChdirRecord
	ChildRecord // the binary was started again by a test

	ListenRecord      // number: a TCP port
	ConnectRecord     // number: a TCP port
	OtherSocketRecord // a socket was made that is not for TCP

	FailedFlagRecord // text: a test's name; number: the address of the byte that is set once it has failed
)
