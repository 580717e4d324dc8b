package gate

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
)

// The header is the first line of a new file, and the signature is the part by which gomut recognizes it. The header holds no
// count and no date, so that it causes no merge conflicts.
const (
	signature = "# gomut baseline"
	header    = signature + ": the mutants that may go undetected. 'gomut baseline FILE' updates it."
)

// A BaselineFile is the list of accepted mutants that a project commits, with a line for each:
//
//	cart/total.go Total 3fa9q7mb-k2x81c0dv4e boundary: < becomes <=
//
// A line has no position, and does not tell survived from not covered, so it lasts as long as its gap does.
// The zero value accepts nothing.
type BaselineFile struct {
	head    []string // the comments that stay at the top
	entries []Entry  // sorted, with one for each ID
	tail    []string // the comments below the last entry
}

// An Entry is one accepted mutant, which is one line of a [BaselineFile].
type Entry struct {
	File     string // relative to its module's root
	Function string
	ID       string
	Operator string

	undecided result.Reason // why the mutant has no verdict, or "" if it is undetected
	text      string        // the mutant's description, and whatever the user has added to it
	comments  []string      // the comment lines just above it
}

var (
	// entryLine captures the file, the function, the ID, the reason if the mutant is undecided, the operator and the text.
	entryLine = regexp.MustCompile(fmt.Sprintf(`^(.+?)\s+(\S+)\s+([0-9a-z]{%d}-[0-9a-z]{%d})\s+(?:undecided/([a-z-]+)\s+)?([a-z-]+):\s*(.*)$`,
		wire.PackageHashLen, wire.SiteHashLen))
	conflictMarker = regexp.MustCompile(`^(<{7,}|={7,}|>{7,}|\|{7,})( |$)`)
)

// ErrNotBaseline is the error for a text that has neither the header of a baseline nor any entry.
var ErrNotBaseline = errors.New("is not a gomut baseline")

// ParseBaselineFile reads a text with LF line ends. Its errors are worded to follow the file's name.
// The lines may be in any order and may repeat, as they do after git has merged two branches by union.
func ParseBaselineFile(text string) (*BaselineFile, error) {
	f := &BaselineFile{}
	var comments []string
	var firstErr error
	hasHeader := false
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		fields := entryLine.FindStringSubmatch(line)
		switch {
		case line == "" && len(f.entries) == 0:
			f.head, comments = append(f.head, comments...), nil
		case line == "":
		case strings.HasPrefix(line, signature) && !hasHeader:
			f.head, comments, hasHeader = slices.Concat(f.head, comments, []string{line}), nil, true
		case strings.HasPrefix(line, "#"):
			comments = append(comments, line)
		case conflictMarker.MatchString(line):
			firstErr = cmp.Or(firstErr, fmt.Errorf("has a merge conflict at line %d; delete the marker lines and keep the entries of both sides, "+
				"and 'gomut baseline --prune' will remove those that are not needed", i+1))
		case fields == nil:
			firstErr = cmp.Or(firstErr, fmt.Errorf("is damaged at line %d: %.60q is neither an entry, 'FILE FUNCTION ID OPERATOR: TEXT', "+
				"nor a comment that begins with #; correct the line or delete it", i+1, line))
		default:
			f.entries = append(f.entries, Entry{
				File: fields[1], Function: fields[2], ID: fields[3], undecided: result.Reason(fields[4]), Operator: fields[5], text: fields[6],
				comments: comments,
			})
			comments = nil
		}
	}
	switch {
	case !hasHeader && len(f.entries) == 0:
		return nil, ErrNotBaseline
	case firstErr != nil:
		return nil, firstErr
	case !hasHeader:
		f.head = slices.Insert(f.head, 0, header)
	}
	f.tail = comments
	f.dropRepeats()
	f.sort()
	return f, nil
}

// dropRepeats merges the entries that have the same ID. The merged entry takes the more lenient verdict, the longer text, and the
// comments of both.
func (f *BaselineFile) dropRepeats() {
	var unique []Entry
	index := map[string]int{}
	for _, e := range f.entries {
		i, isRepeat := index[e.ID]
		if !isRepeat {
			index[e.ID] = len(unique)
			unique = append(unique, e)
			continue
		}
		first := &unique[i]
		if !accepts(first.verdict(), e.verdict()) {
			first.undecided = e.undecided
		}
		if len(e.text) > len(first.text) {
			first.text = e.text
		}
		if !slices.Equal(first.comments, e.comments) {
			first.comments = append(first.comments, e.comments...)
		}
	}
	f.entries = unique
}

// sort keeps the entries of a function together, so that branches which change different functions change different lines.
func (f *BaselineFile) sort() {
	slices.SortFunc(f.entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Function, b.Function), cmp.Compare(a.ID, b.ID))
	})
}

// String returns the text of the file.
func (f *BaselineFile) String() string {
	lines := slices.Clone(f.head)
	if len(lines) == 0 {
		lines = []string{header}
	}
	lines = append(lines, "")
	for _, e := range f.entries {
		lines = append(append(lines, e.comments...), e.line())
	}
	return strings.Join(append(lines, f.tail...), "\n") + "\n"
}

func (e Entry) line() string {
	label := ""
	if e.undecided != "" {
		label = e.verdict().Label() + " "
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s %s %s%s: %s", e.File, e.Function, e.ID, label, e.Operator, e.text))
}

func (e Entry) verdict() result.Verdict {
	if e.undecided != "" {
		return result.Verdict{Status: result.Undecided, Reason: e.undecided}
	}
	return result.Verdict{Status: result.Survived}
}

// Len returns the number of accepted mutants.
func (f *BaselineFile) Len() int { return len(f.entries) }

// Baseline returns the gate that the file stands for.
func (f *BaselineFile) Baseline() *Baseline {
	b := &Baseline{verdicts: make(map[string]result.Verdict, len(f.entries))}
	for _, e := range f.entries {
		b.verdicts[e.ID] = e.verdict()
	}
	return b
}
