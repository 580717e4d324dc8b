package diff

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	godiff "github.com/sourcegraph/go-diff/diff"
)

// A changedFile is a file that can hold mutants, under the name that the diff gives it.
type changedFile struct {
	name  string
	added []addedLine
}

type addedLine struct {
	number int
	text   string
}

// parse returns the files that gain lines in a unified diff.
func parse(text []byte) ([]changedFile, error) {
	diffs, err := godiff.ParseMultiFileDiff(text)
	if err != nil {
		return nil, err
	}
	if len(diffs) == 0 && len(bytes.TrimSpace(text)) > 0 {
		return nil, errors.New(`it has no "---" and "+++" lines, so it is not a plain unified diff`)
	}
	var files []changedFile
	for _, d := range diffs {
		if err := checkComplete(d); err != nil {
			return nil, err
		}
		if !canHoldMutants(d.NewName) {
			continue
		}
		file := changedFile{name: d.NewName}
		for _, hunk := range d.Hunks {
			added, err := addedLines(hunk)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", d.NewName, err)
			}
			file.added = append(file.added, added...)
		}
		if len(file.added) > 0 {
			files = append(files, file)
		}
	}
	return files, nil
}

func canHoldMutants(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}

// checkComplete refuses the entries that would pass for a file without changes.
func checkComplete(d *godiff.FileDiff) error {
	isCombined := func(header string) bool {
		return strings.HasPrefix(header, "diff --cc ") || strings.HasPrefix(header, "diff --combined ")
	}
	if slices.ContainsFunc(d.Extended, isCombined) {
		return errors.New("it is the combined diff of a merge, not a diff against one parent")
	}
	if d.NewName == "" && canHoldMutants(d.OrigName) {
		return fmt.Errorf("%s is on one side only, and diff ran without -N", d.OrigName)
	}
	return nil
}

func addedLines(hunk *godiff.Hunk) ([]addedLine, error) {
	var added []addedLine
	number, end := int(hunk.NewStartLine), int(hunk.NewStartLine+hunk.NewLines)
	for line := range strings.Lines(string(hunk.Body)) {
		if number == end {
			break // What follows is deleted lines, or the signature of a mailed patch.
		}
		switch line[0] {
		case '+':
			added = append(added, addedLine{number, line[1:]})
			number++
		case ' ', '\n': // Editors strip the space from an empty line of context.
			number++
		}
	}
	if number < end {
		return nil, fmt.Errorf("the hunk for line %d is shorter than its header says", hunk.NewStartLine)
	}
	return added, nil
}
