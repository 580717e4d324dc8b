// Package wire lays out the memory that the driver shares with a test process and its children.
// Shared memory, unlike a pipe or a file written at exit, holds what happened however the process ends.
//
// This file is also compiled into test binaries, so it imports nothing.
package wire

// Magic starts every Block.
const Magic = 0x01_74_75_6d_6f_67

// A process finds its Block at this descriptor on Unix, which even a child with a replaced
// environment inherits, and by the name in this variable on Windows.
const (
	Descriptor = 61
	NameVar    = "GOMUT_BLOCK"
)

// MutantVar names the variable that activates a mutant.
const MutantVar = "GOMUT_MUTANT"

// A mutant's ID is a hash of its package, a hyphen, and a hash of its site.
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

// A Block is the whole shared memory.
type Block struct {
	Header
	Plan    [MaxPlanBytes]byte // names of the tests to run, in order, one a line
	Turns   [MaxTurnBytes]byte // names of the tests that must wait for their turn, one a line
	Cells   [MaxSites]Cell
	Entered [MaxFunctions]bool // for each function, whether it has run since the last EnteredRecord
	Events  [MaxEventBytes]byte
	Inputs  [MaxInputBytes]byte
	State   [MaxStateBytes]byte
}

// A Header holds the driver's request and the progress of the process.
type Header struct {
	Magic uint64

	Mutant    [IDLen]byte // all zero for none
	PlanLen   uint32      // zero runs every test
	TurnsLen  uint32
	Probe     bool // record marks in Cells
	Trace     bool // also report the binary's sites, and the marks of each test
	Watch     bool // notice a failure even in a test that never returns
	FailFast  bool // run nothing more after a failure
	Counting  bool
	Leftovers bool // report in State what the tests leave behind
	Together  bool // and do so for all tests together, which takes only two snapshots

	LeavesLoops bool // have a test that has failed return from its table

	Activated      bool   // the binary holds Mutant
	Failed         bool   // a test has failed
	Ended          bool   // package testing ran to its end
	SocketsWatched bool   // Inputs has what package net does
	Owner          int32  // the process that the driver started, as opposed to its children
	Started        uint32 // tests begun
	Sites          uint32 // cells in use
	Functions      uint32 // flags in use
	EventsLen      uint32
	InputsLen      uint32
	StateLen       uint32

	// The harness counts the turns that it has asked for and ended, and the driver those that it has granted.
	TurnsAsked, TurnsGranted, TurnsEnded uint32

	Counters [1 << CounterBits]Counter
}

// CounterBits is the logarithm of the number of Counters.
const CounterBits = 5

// A Counter counts some of the steps. Each has a cache line to itself, because threads that all write to one line
// take several times as long over a tight loop.
type Counter struct {
	_     [120]byte
	Steps uint64
}

// Steps returns the number of loop rounds, backward jumps and calls since Counting was set.
// Threads that happen to share a Counter may lose some of each other's.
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

// A Cell holds the marks of one site. Each fact has a byte to itself, so racing writers lose nothing.
type Cell struct {
	Reached, Infected bool
	Recent            Marks // since the last MarksRecord
	Open              int32 // evaluations begun and not ended: they panicked, which the mutant may not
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

// A Kind tells the records in Events and Inputs apart. A record is the length of its text in
// four bytes, its Kind in one, a number in eight, and the text. The Kind is written last.
type Kind uint8

// RecordHeaderLen is the length of a record without its text.
const RecordHeaderLen = 4 + 1 + 8

// Records in Events.
const (
	PackageRecord Kind = iota + 1 // text: the package's hash and its sites' hashes; number: the first cell
	StartRecord                   // text: a test's name; number: nanoseconds
	PassRecord
	FailRecord
	SkipRecord
	MarksRecord     // text: four bytes a site, cell<<2 | Marks; number: the steps so far
	FunctionsRecord // text: a package's path and its functions' names, one a line; number: that of the first function
	EnteredRecord   // text: four bytes for the number of each function that has run
)

// Records in State, which follows what tests leave behind for one another.
const (
	TrackedRecord      Kind = iota + 64 // text: a package whose variables are in the snapshots
	RunningRecord                       // text: a test that has begun or ended
	SnapshotRecord                      // a snapshot begins, and holds the records up to its end
	UseRecord                           // text: "import/path", or "path Func" in the standard library, which may keep state of its own
	DigestRecord                        // text: the name of something that is new or has changed; number: its digest
	UnknownRecord                       // text: why the snapshot is incomplete
	SnapshotEndRecord                   // the snapshot is over
	LastSnapshotRecord                  // the tests are over too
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

// Records in Inputs.
const (
	GetenvRecord Kind = iota + 16
	StatRecord
	OpenRecord
	ChdirRecord
	ChildRecord // the binary was started again by a test

	ListenRecord      // number: a TCP port
	ConnectRecord     // number: a TCP port
	OtherSocketRecord // one that is not for TCP

	FailedFlagRecord // text: a test's name; number: the address of the byte that is set once it has failed
)
