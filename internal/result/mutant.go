// Package result holds what a run produces: mutants, verdicts and their summary.
// Its JSON form is a released format, to which fields may only be added.
package result

import "cmp"

// A Mutant is a patch to one file, with its verdict once it has one.
type Mutant struct {
	ID       string `json:"id"`
	Module   string `json:"module"`
	Package  string `json:"package"`
	File     string `json:"file"`     // relative to the module's root, with forward slashes
	Function string `json:"function"` // "F" or "T.M"; outside functions, the name being declared

	// The patch puts Replacement in place of Original, the bytes [Start, End) of the file, and gives Go that compiles. Line and
	// Column locate Start; both count from 1, the column in bytes.
	Line        int    `json:"line"`
	Column      int    `json:"column"`
	Start       int    `json:"start"`
	End         int    `json:"end"`
	Original    string `json:"original"`
	Replacement string `json:"replacement"`

	// Plain is the change as it is shown to people, without the code that only keeps the patch compiling. For example, it simply
	// deletes a statement that the patch wraps in "if false { … }". It has nothing to do with a plain build.
	Plain Edit `json:"plain"`

	Operator    string `json:"operator"`
	Description string `json:"description"`
	// DiffersWhen is a condition, such as "age == 18", that a test must meet to infect the mutant.
	DiffersWhen string `json:"differs_when,omitempty"`
	// ByChangedTest says that the mutant's own lines have not changed, and that it was selected only by --diff-tests, because a
	// changed test reaches it.
	ByChangedTest bool `json:"by_changed_test,omitempty"`

	Verdict
}

// An Edit puts Text in place of the bytes [Start, End), which lie on the lines Line to EndLine.
type Edit struct {
	Start   int    `json:"start"`
	End     int    `json:"end"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Text    string `json:"text"`
}

// Patched returns src with the mutant applied.
func (m *Mutant) Patched(src []byte) []byte {
	return []byte(string(src[:m.Start]) + m.Replacement + string(src[m.End:]))
}

// Matches reports whether src still has the mutant's original text in its place.
func (m *Mutant) Matches(src []byte) bool {
	within := func(start, end int) bool { return 0 <= start && start <= end && end <= len(src) }
	return within(m.Start, m.End) && within(m.Plain.Start, m.Plain.End) && string(src[m.Start:m.End]) == m.Original
}

// Compare orders mutants by package, file and position.
func Compare(a, b Mutant) int {
	return cmp.Or(
		cmp.Compare(a.Package, b.Package),
		cmp.Compare(a.File, b.File),
		cmp.Compare(a.Start, b.Start),
		cmp.Compare(a.ID, b.ID),
	)
}
