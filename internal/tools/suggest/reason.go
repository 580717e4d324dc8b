package suggest

import "github.com/gomut/gomut/internal/tools/suggest/search"

// A Reason says why a mutant has no test. Its text is part of the JSON output.
type Reason string

// The reasons.
const (
	NotReached   Reason = "not-reached"
	NoDifference Reason = "no-difference"
	NotCallable  Reason = "not-callable"
	SetsGlobals  Reason = "sets-globals"
	Waits        Reason = "waits"
	Panics       Reason = "panics"
	Unsteady     Reason = "unsteady"
	NeedsOutside Reason = "needs-outside"
	Unconfined   Reason = "unconfined"
	NoSchema     Reason = "no-schema"
	Contrived    Reason = "contrived"
	Unproved     Reason = "unproved"
	Unsupported  Reason = "unsupported"
	UntestedTool Reason = "untested-tool"
	HasTest      Reason = "has-test"
)

// Sentence returns the reason for people.
func (r Reason) Sentence() string {
	return map[Reason]string{
		NotReached:   "no call that was found in the budget gets there",
		NoDifference: "no difference that a test could see was found in the budget",
		NotCallable:  "no function that a test can call leads there",
		SetsGlobals:  "it changes package-level state, which a test would have to restore",
		Waits:        "the calls that get there sleep, block or leave a goroutine running",
		Panics:       "the calls that get there panic, and a panic never becomes a test",
		Unsteady:     "what differs also varies with time or chance",
		NeedsOutside: "it needs the network, a database, another program, or files or variables of this machine",
		Unconfined:   "it may have effects outside the process, which cannot be confined on this system",
		NoSchema:     "it can only be rebuilt, which is too slow to search with",
		Contrived:    "a difference was found, but its test would pin down an accident, or say too little",
		Unproved:     "a test was found, but did not hold under plain go test",
		Unsupported:  "its package uses cgo, is not yours to edit, or could not be built for the search",
		UntestedTool: "its package is an internal command without tests; select its function with --func to search anyway",
		HasTest:      "its test has been added; 'gomut run' will show that",
	}[r]
}

// reasonFor turns the search's obstacle into the reason that users see. Without a seccomp filter the catalog holds only pure
// functions, so a mutant that no call leads to is put down to that.
func (s *subject) reasonFor(obstacle search.Obstacle) Reason {
	if obstacle == search.NotCallable && s.seal.filter == nil {
		return Unconfined
	}
	return [...]Reason{
		search.NotReached: NotReached, search.NotCallable: NotCallable, search.SetsGlobals: SetsGlobals, search.NotInfected: NoDifference,
		search.NoDifference: NoDifference, search.Waits: Waits, search.Panics: Panics, search.Unsteady: Unsteady, search.Escapes: NeedsOutside,
		search.Contrived: Contrived,
	}[obstacle]
}
