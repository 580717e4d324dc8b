package result

// A Finding is one test to write or to extend. Every undetected mutant of a report lies in exactly one.
type Finding struct {
	// ID stays the same for as long as the test is missing, even if its lines move or some of its mutants are killed.
	ID       string      `json:"id"`
	Kind     FindingKind `json:"kind"`
	Priority Priority    `json:"priority"`
	// Reason says why the priority is high or low, as a clause.
	Reason string `json:"reason,omitempty"`
	// New is set if the run has a baseline (see docs/ci.md) that does not accept some of the finding's mutants as undetected.
	// NewMutants holds the IDs of those mutants.
	New        bool     `json:"new,omitempty"`
	NewMutants []string `json:"new_mutants,omitempty"`

	// These fields locate the first mutant.
	Module   string `json:"module"`
	Package  string `json:"package"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`

	// Message says in whole sentences what no test does. Code in it stands between backquotes.
	Message string `json:"message"`
	// Cases lists what the test must do, the most important first, unless Message says it all.
	Cases []Case `json:"cases,omitempty"`
	// Mutants holds IDs. It is never empty, and starts with the mutant that is the best example.
	Mutants []string `json:"mutants"`
	// Tests names the tests that came closest to detecting the mutants, the closest first.
	Tests []string `json:"tests"`
	// Closest locates the test to extend, if there is one.
	Closest *TestPlace `json:"closest,omitempty"`
	// Suggested holds the tests that gomut suggest has found for some of the mutants. JSON lists them only in the report's
	// Suggestions, and [AttachSuggestions] fills in this field from there.
	Suggested []*Suggestion `json:"-"`
}

// FindingKind says what the tests lack.
type FindingKind string

// These are the kinds of finding.
const (
	AddTest      FindingKind = "add-test"      // No test runs the function.
	AddInput     FindingKind = "add-input"     // Tests run it, but not with the values that matter.
	AddAssertion FindingKind = "add-assertion" // Tests run it, and do not look at the outcome.
)

// Priority says how much a bug in the untested code would cost. It changes no status, score or gate.
type Priority string

// These are the priorities.
const (
	High   Priority = "high"
	Normal Priority = "normal"
	Low    Priority = "low"
)

// A Case is one case of the test that a finding asks for, like a row of a table-driven test.
type Case struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Text is a sentence that names the input and the outcome to check. Code in it stands between backquotes.
	Text    string   `json:"text"`
	Mutants []string `json:"mutants"`
	New     bool     `json:"new,omitempty"`
}

// A TestPlace says where a test is declared.
type TestPlace struct {
	Name string `json:"name"` // without its package
	File string `json:"file"` // relative to the root of the finding's module, with forward slashes
	Line int    `json:"line"`
}

// A Gate is the decision of one gate, such as --fail-under.
type Gate struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Reason string `json:"reason"`
}

// MutantsByID indexes the report's mutants, so that those of a finding can be looked up.
func (r *Report) MutantsByID() map[string]*Mutant {
	byID := make(map[string]*Mutant, len(r.Mutants))
	for i := range r.Mutants {
		byID[r.Mutants[i].ID] = &r.Mutants[i]
	}
	return byID
}
