// Package junit writes JUnit XML: a suite for each package, and a case for each mutant, which fails if it went undetected.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

type document struct {
	XMLName xml.Name `xml:"testsuites"`
	totals
	Suites []*suite `xml:"testsuite"`
}

type suite struct {
	totals
	Cases []testCase `xml:"testcase"`
}

type totals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	File    string   `xml:"file,attr,omitempty"`
	Line    int      `xml:"line,attr,omitempty"`
	Failure *outcome `xml:"failure"`
	Error   *outcome `xml:"error"`
	Skipped *outcome `xml:"skipped"`
}

type outcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// Write writes rep as JUnit XML.
func Write(w io.Writer, rep *result.Report, tree *source.Tree) error {
	doc := document{totals: totals{Name: "gomut"}}
	suites := map[string]*suite{}
	advice := finding.Advice(rep.Findings)
	for _, m := range newFirst(rep) {
		s := suites[m.Package]
		if s == nil {
			s = &suite{totals: totals{Name: m.Package}}
			suites[m.Package] = s
			doc.Suites = append(doc.Suites, s)
		}
		c := convert(m, advice[m.ID], tree.File(m))
		s.Cases = append(s.Cases, c)
		s.add(c)
		doc.add(c)
	}
	// Jenkins fails a build whose report has no results, as it would be after a change to the docs alone.
	if doc.Tests == doc.Skipped {
		c := testCase{Name: "no mutant was judged", Class: "gomut"}
		s := &suite{totals: totals{Name: "gomut"}, Cases: []testCase{c}}
		s.add(c)
		doc.add(c)
		doc.Suites = append(doc.Suites, s)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	enc := xml.NewEncoder(w)
	enc.Indent("", "  ")
	if err := enc.Encode(doc); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

// newFirst returns the mutants in their order, but with those that the baseline does not accept at the front.
func newFirst(rep *result.Report) []*result.Mutant {
	isNew := map[string]bool{}
	for _, f := range rep.Findings {
		for _, id := range f.NewMutants {
			isNew[id] = true
		}
	}
	var fresh, known []*result.Mutant
	for i := range rep.Mutants {
		if m := &rep.Mutants[i]; isNew[m.ID] {
			fresh = append(fresh, m)
		} else {
			known = append(known, m)
		}
	}
	return append(fresh, known...)
}

func (t *totals) add(c testCase) {
	t.Tests++
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	case c.Skipped != nil:
		t.Skipped++
	}
}

// convert makes a mutant's case. The line is kept out of its name, because CI services follow a case from run to run by that name.
func convert(m *result.Mutant, advice string, file *source.File) testCase {
	c := testCase{Name: terminal.Line(finding.Change(m) + " [" + m.ID + "]"), Class: m.Package, File: file.RepoPath, Line: m.Line}
	verdict := finding.Verdict(result.Verdict{Status: m.Status, Reason: m.Reason, Provisional: m.Provisional})
	switch {
	case m.Status.Detected():
	case m.Status.Undetected():
		c.Failure = problem(terminal.Line(advice), m, file)
	case m.Status == result.Undecided && m.Reason != result.Interrupted:
		c.Error = problem(verdict, m, file)
	default:
		c.Skipped = &outcome{Message: verdict}
	}
	return c
}

// problem returns the failure or error element of a case. It repeats the message at the start of the element's text, because
// GitLab shows only the text.
func problem(message string, m *result.Mutant, file *source.File) *outcome {
	var b strings.Builder
	fmt.Fprintln(&b, message)
	fmt.Fprintf(&b, "%s:%d:%d\n%s", file.RepoPath, m.Line, m.Column, file.Diff(m, 0).Short())
	if len(m.Tests) > 0 {
		fmt.Fprintln(&b, "Closest:", finding.Tests(m))
	}
	if m.Note != "" {
		fmt.Fprintln(&b, "Note:", m.Note)
	}
	fmt.Fprintln(&b, "Reproduce:", finding.Reproduce(m))
	return &outcome{Message: message, Type: m.Label(), Text: terminal.Block(b.String())}
}
