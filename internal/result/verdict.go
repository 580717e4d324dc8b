package result

// Status is what became of a mutant.
type Status string

// These are the statuses. docs/results.md explains them and their reasons.
const (
	Killed     Status = "killed"
	Timeout    Status = "timeout"
	Survived   Status = "survived"
	NotCovered Status = "not-covered"
	Equivalent Status = "equivalent"
	NotViable  Status = "not-viable"
	Ignored    Status = "ignored"
	Undecided  Status = "undecided"
)

// IsKnown reports whether s is one of the statuses.
func (s Status) IsKnown() bool {
	return s.Detected() || s.Undetected() || s == Equivalent || s == NotViable || s == Ignored || s == Undecided
}

// Detected reports whether the tests noticed the mutant.
func (s Status) Detected() bool { return s == Killed || s == Timeout }

// Undetected reports whether the mutant shows a gap in the tests.
func (s Status) Undetected() bool { return s == Survived || s == NotCovered }

// Reason refines a Status.
type Reason string

// These are the reasons for Killed.
const (
	TestFailed Reason = "test-failed"
	Panic      Reason = "panic"
	Exit       Reason = "exit"
	Deadlock   Reason = "deadlock"
	Memory     Reason = "memory" // it passed the limit on memory
	Disk       Reason = "disk"   // it passed the limit on the growth of its files
	Race       Reason = "race"
)

// These are the reasons for Timeout.
const (
	Steps Reason = "steps" // it passed the limit on loop rounds, backward jumps and calls
	Clock Reason = "clock" // it passed the limit on elapsed time
)

// These are the reasons for Survived, NotCovered and Equivalent.
const (
	NotInfected Reason = "not-infected" // tests reach it, but never with values on which it differs
	NotCaught   Reason = "not-caught"   // it ran, and no test failed
	Profile     Reason = "profile"      // the user's cover profile shows that no test runs it
	SameCode    Reason = "same-code"    // it compiles to the original's machine code
	// SameBehaviour is the reason of a mutant that was proved equivalent from the source. The verdict's note holds the proof.
	SameBehaviour Reason = "same-behaviour"
)

// These are the reasons for Ignored.
const (
	Comment     Reason = "comment" // a //gomut:ignore comment names it
	Logging     Reason = "logging"
	TestSupport Reason = "test-support"
)

// These are the reasons for Undecided.
const (
	Flaky       Reason = "flaky"
	Interrupted Reason = "interrupted"
	Error       Reason = "error"
	Sandbox     Reason = "sandbox"
	SharedState Reason = "shared-state"
)

// A Verdict is a Status with its evidence. Tests are named "import/path.TestName".
type Verdict struct {
	Status Status `json:"status,omitempty"`
	Reason Reason `json:"reason,omitempty"`
	// Provisional is the status that an undecided mutant has so far. It is Survived once the mutant has passed the tests that
	// were most likely to kill it.
	Provisional Status `json:"provisional,omitempty"`
	KilledBy    string `json:"killed_by,omitempty"`
	// With --all-killers, Killers names every test that detects the mutant, and KillingSubtests their subtests that fail. Crashed
	// names those tests and subtests that detect it by a panic, a hang or the like, and not by a failed assertion.
	Killers         []string `json:"killers,omitempty"`
	KillingSubtests []string `json:"killing_subtests,omitempty"`
	Crashed         []string `json:"crashed,omitempty"`
	// KilledTogether says that no test detects the mutant when it runs alone. Killers then names just the test that failed after
	// other tests had run.
	KilledTogether bool `json:"killed_together,omitempty"`
	// Tests names the few tests that came closest to detecting a survivor, the closest first.
	Tests []string `json:"tests,omitempty"`
	// Output is an excerpt of what the failing test printed.
	Output string `json:"output,omitempty"`
	// Note says why a mutant is undecided or equivalent, or why it had to be rebuilt.
	Note    string `json:"note,omitempty"`
	Rebuilt bool   `json:"rebuilt,omitempty"`
	Reused  bool   `json:"reused,omitempty"`
}

// SurvivedSoFar reports whether the mutant is undecided, but has passed the tests that were likely to kill it.
func (v Verdict) SurvivedSoFar() bool { return v.Status == Undecided && v.Provisional == Survived }

// Label returns "status/reason", or the status alone where there is no reason.
func (v Verdict) Label() string {
	if v.Reason == "" {
		return string(v.Status)
	}
	return string(v.Status) + "/" + string(v.Reason)
}

// ForgetKillers drops what only --all-killers records.
func (v *Verdict) ForgetKillers() {
	v.Killers, v.KillingSubtests, v.Crashed, v.KilledTogether = nil, nil, nil, false
}
