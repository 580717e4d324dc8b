package suggest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
	"github.com/gomut/gomut/internal/sys/textfile"
)

// A Left is a finding that stays open, because no test was found for some of its mutants.
type Left struct {
	Finding  string   `json:"finding"`
	Package  string   `json:"package"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Function string   `json:"function"`
	Mutants  []string `json:"mutants"`
	// Reason is the commonest among the mutants, unless any of them has [NeedsOutside]. Message says the same for people.
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

// An Answer is all that the command has to say. Its JSON form is what --json writes.
type Answer struct {
	Schema  int                 `json:"schema"`
	Mutants int                 `json:"mutants"` // how many were searched for
	Killed  int                 `json:"killed"`
	Written bool                `json:"written"`
	Patch   string              `json:"patch"`
	Tests   []result.Suggestion `json:"tests"`
	Bugs    []Bug               `json:"possible_bugs"`
	Left    []Left              `json:"left"`
}

// Answer sums up a search for some findings.
func (f *Found) Answer(findings []result.Finding, patch string) *Answer {
	a := &Answer{Schema: result.Schema, Mutants: len(f.Reasons), Patch: patch, Tests: append([]result.Suggestion{}, f.Tests...), Bugs: append([]Bug{}, f.Bugs...), Left: []Left{}}
	for _, test := range f.Tests {
		a.Killed += len(test.Mutants)
	}
	a.Mutants += a.Killed
	for _, finding := range findings {
		left := Left{Finding: finding.ID, Package: finding.Package, File: finding.File, Line: finding.Line, Function: finding.Function}
		counts := map[Reason]int{}
		for _, id := range finding.Mutants {
			if reason, isLeft := f.Reasons[id]; isLeft {
				left.Mutants = append(left.Mutants, id)
				counts[reason]++
				// NeedsOutside outranks the other reasons: a call that is denied what it needs shows no difference for most
				// mutants, so their reasons are only symptoms.
				if reason == NeedsOutside || counts[reason] > counts[left.Reason] && left.Reason != NeedsOutside {
					left.Reason, left.Message = reason, reason.Sentence()
				}
			}
		}
		if len(left.Mutants) > 0 {
			a.Left = append(a.Left, left)
		}
	}
	return a
}

// WriteJSON writes the answer for a program.
func (a *Answer) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(a)
}

// WriteSummary writes all of the answer but the patch, for people.
func (a *Answer) WriteSummary(w io.Writer) error {
	var text strings.Builder
	if len(a.Left) > 0 {
		fmt.Fprintf(&text, "\nLeft open:\n")
	}
	for _, left := range a.Left {
		fmt.Fprintf(&text, "  %s:%d: %s, %s: %s\n", left.File, left.Line, left.Function, humanize.Count(len(left.Mutants), "mutant"), left.Message)
	}
	for _, bug := range a.Bugs {
		if bug.Panic == "" {
			fmt.Fprintf(&text, "\nPossible bug in %s: this hangs:\n", bug.Package)
		} else {
			fmt.Fprintf(&text, "\nPossible bug at %s: this panics with %q:\n", bug.At, terminal.Clip(bug.Panic, 160))
		}
		fmt.Fprintf(&text, "    %s\n", strings.ReplaceAll(strings.TrimSpace(bug.Code), "\n", "\n    "))
	}
	switch verb := map[bool]string{true: "Added", false: "Found"}[a.Written]; {
	case a.Mutants == 0:
		text.WriteString("No undetected mutant is selected, so there is nothing to suggest.\n")
	case len(a.Tests) == 0:
		fmt.Fprintf(&text, "\nFound no test for the %s.\n", humanize.Count(a.Mutants, "undetected mutant"))
	default:
		fmt.Fprintf(&text, "\n%s %s, to kill %d of %s.\n", verb, humanize.Count(len(a.Tests), "test"), a.Killed, humanize.Count(a.Mutants, "undetected mutant"))
		text.WriteString("The expected values are what the code does today. Check that they are right before you commit them.\n")
	}
	_, err := fmt.Fprintln(w, terminal.Block(text.String()))
	return err
}

// Apply writes the files. If any has changed since it was read, it writes none.
func (f *Found) Apply() error {
	for _, file := range f.Files {
		now, err := os.ReadFile(file.Path)
		if isStillNew := file.Before == nil && errors.Is(err, fs.ErrNotExist); !isStillNew && (err != nil || !bytes.Equal(now, file.Before)) {
			return fault.Usage(result.CodeBadOutput, "%s has changed during the search, so no file was written; run gomut suggest again", file.Path)
		}
	}
	for _, file := range f.Files {
		if err := textfile.Replace(file.Path, string(file.After)); err != nil {
			return fault.Usage(result.CodeBadOutput, "cannot add the tests: %w", err)
		}
	}
	return nil
}
