package diff

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A changedFile is a file that can hold mutants, under the name that the diff gives it.
type changedFile struct {
	name  string
	added []addedLine
	// binary is set if the diff says that the file has changed, but not where.
	binary bool
}

type addedLine struct {
	number int
	text   string
}

var errNotUnified = errors.New(`it has no "---" and "+++" lines, so it is not a plain unified diff`)

// A parser reads a unified diff, as git and diff -u write it.
//
// Only the counts in a hunk's header say where the hunk ends. Its lines cannot be told from headers
// by their looks: a deleted "-- a" followed by an added "++ b" looks exactly like the start of another file.
type parser struct {
	lines     []string      // the lines that are still to be read, with their line ends
	files     []changedFile // the non-test Go files that gain lines or are binary
	patches   []filePatch   // for every file, whatever its kind
	hasBinary bool

	isDiff   bool   // a line has been seen that only a diff has, such as "diff --git"
	gitNames string // the two names in the last "diff --git" line, or "" if that file was deleted
}

// parse reads a whole unified diff.
func parse(text []byte) (*parser, error) {
	p := &parser{lines: slices.Collect(strings.Lines(string(text)))}
	for len(p.lines) > 0 {
		if err := p.header(strings.TrimRight(p.next(), " \t\r\n")); err != nil {
			return nil, err
		}
	}
	if !p.isDiff && strings.TrimSpace(string(text)) != "" {
		return nil, errNotUnified
	}
	return p, nil
}

func (p *parser) next() string {
	line := p.lines[0]
	p.lines = p.lines[1:]
	return line
}

func (p *parser) nextHas(prefix string) bool {
	return len(p.lines) > 0 && strings.HasPrefix(p.lines[0], prefix)
}

// header handles a line outside any hunk, and reads the hunks that follow if the line starts a file. It skips lines that it does
// not know, such as a commit message. But it refuses those that stand for a change which it cannot read, and so would miss.
func (p *parser) header(line string) error {
	has := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	switch {
	case has("--- ") && p.nextHas("+++ "):
		p.isDiff = true
		return p.file(fileName(strings.TrimPrefix(line, "--- ")), fileName(strings.TrimPrefix(p.next(), "+++ ")))
	case has("diff --git "):
		p.isDiff, p.gitNames = true, strings.TrimPrefix(line, "diff --git ")
	case has("deleted file mode "):
		p.gitNames = ""
	case line == "GIT binary patch":
		p.binary(p.gitNames, " ")
	case has("Binary files ") && strings.HasSuffix(line, " differ"):
		p.isDiff = true
		p.binary(strings.TrimSuffix(line, " differ"), " and ")
	case has("diff --cc "), has("diff --combined "):
		return errors.New("it is the combined diff of a merge, not a diff against one parent")
	case has("diff -") && canHoldMutants(line) && !p.nextHas("--- "):
		return errNotUnified
	case has("Only in ") && strings.Contains(line, ": "):
		p.isDiff = true
		if canHoldMutants(line) {
			return fmt.Errorf("%s is on one side only, and diff ran without -N", strings.Replace(strings.TrimPrefix(line, "Only in "), ": ", "/", 1))
		}
	case hunkHeader.MatchString(line):
		return fmt.Errorf(`the hunk %q follows neither a "+++" line nor the end of another hunk`, hunkHeader.FindString(line))
	}
	return nil
}

// binary records a changed binary file. Names holds the old and the new name with separator between them, as in "a/x.go and
// b/x.go", and the new one is wanted. A name may itself hold the separator, so the text after each occurrence is recorded. The
// wrong guesses name no file, and so select nothing.
func (p *parser) binary(names, separator string) {
	p.hasBinary = true
	for {
		_, rest, found := strings.Cut(names, separator)
		if !found {
			return
		}
		if name := fileName(rest); canHoldMutants(name) {
			p.files = append(p.files, changedFile{name: name, binary: true})
		}
		names = rest
	}
}

// file reads the hunks of one file.
func (p *parser) file(oldName, name string) error {
	if !p.nextHas("@@") && canHoldMutants(name) {
		return fmt.Errorf(`%s: no hunk follows its "+++" line`, name)
	}
	file, patch := changedFile{name: name}, filePatch{oldName: unlessAbsent(oldName), newName: unlessAbsent(name)}
	for p.nextHas("@@") {
		h, added, err := p.hunk()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		file.added, patch.hunks = append(file.added, added...), append(patch.hunks, h)
	}
	p.patches = append(p.patches, patch)
	if canHoldMutants(name) && len(file.added) > 0 {
		p.files = append(p.files, file)
	}
	return nil
}

func unlessAbsent(name string) string {
	if name == "/dev/null" {
		return ""
	}
	return name
}

// hunkHeader captures the first line and the number of lines, of the old side and then of the new.
var hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)

func (p *parser) hunk() (h hunk, added []addedLine, err error) {
	header := p.next()
	match := hunkHeader.FindStringSubmatch(header)
	if match == nil {
		return h, nil, fmt.Errorf("%q is not the header of a hunk", strings.TrimSpace(header))
	}
	h.oldFirst, h.newFirst = countOf(match[1]), countOf(match[3])
	oldCount, newCount := countOf(match[2]), countOf(match[4])
	for len(h.before) < oldCount || len(h.after) < newCount {
		isContext := p.nextHas(" ") || p.nextHas("\n") // Editors strip the space from an empty line of context.
		isOld, isNew := isContext || p.nextHas("-"), isContext || p.nextHas("+")
		if !isOld && !isNew || isOld && len(h.before) == oldCount || isNew && len(h.after) == newCount {
			return h, nil, fmt.Errorf("the hunk for line %d is shorter than its header says", h.newFirst)
		}
		text := strings.TrimSuffix(p.next()[1:], "\n")
		if p.nextHas(`\`) { // This is "\ No newline at end of file".
			p.next()
		} else {
			text += "\n"
		}
		if isNew && !isOld {
			added = append(added, addedLine{h.newFirst + len(h.after), text})
		}
		if isOld {
			h.before = append(h.before, text)
		}
		if isNew {
			h.after = append(h.after, text)
		}
	}
	if p.nextHas("+") {
		return h, nil, fmt.Errorf("the hunk for line %d is longer than its header says", h.newFirst)
	}
	return h, added, nil
}

// countOf reads a number of a hunk's header, where a count of 1 may be left out.
func countOf(digits string) int {
	if digits == "" {
		return 1
	}
	n, _ := strconv.Atoi(digits) // hunkHeader admits only numbers that fit.
	return n
}

// fileName reads a name from a header. Git quotes an unusual name as Go would, and diff puts a tab and a time after it.
func fileName(text string) string {
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		name, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it.
		return name
	}
	name, _, _ := strings.Cut(text, "\t")
	return strings.TrimSpace(timeAfterSpaces.ReplaceAllString(name, ""))
}

// timeAfterSpaces matches the time in a header whose tab has been turned into spaces, as by copying it from a terminal.
var timeAfterSpaces = regexp.MustCompile(` +\d{4}-\d\d-\d\d \d\d:\d\d.*`)

func canHoldMutants(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}
