// Package stryker writes the mutation-testing-report-schema format, which Stryker's viewer and dashboard read.
package stryker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

type report struct {
	SchemaVersion string              `json:"schemaVersion"`
	Thresholds    thresholds          `json:"thresholds"`
	Framework     framework           `json:"framework"`
	Files         map[string]file     `json:"files"`
	TestFiles     map[string]testFile `json:"testFiles,omitempty"`
}

type thresholds struct {
	High int `json:"high"`
	Low  int `json:"low"`
}

type framework struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
}

type file struct {
	Language string   `json:"language"`
	Source   string   `json:"source"`
	Mutants  []mutant `json:"mutants"`
}

type mutant struct {
	ID           string   `json:"id"`
	MutatorName  string   `json:"mutatorName"`
	Description  string   `json:"description"`
	Replacement  string   `json:"replacement"`
	Location     location `json:"location"`
	Status       string   `json:"status"`
	StatusReason string   `json:"statusReason,omitempty"`
	KilledBy     []string `json:"killedBy,omitempty"`
	CoveredBy    []string `json:"coveredBy,omitempty"`
}

type location struct {
	Start source.Point `json:"start"`
	End   source.Point `json:"end"`
}

type testFile struct {
	Tests []test `json:"tests"`
}

type test struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Write writes rep, with the sources inside.
func Write(w io.Writer, rep *result.Report, tree *source.Tree) error {
	out := report{
		SchemaVersion: "2",
		Thresholds:    thresholds{High: 80, Low: 60}, // Stryker's defaults; they only choose the viewer's colours
		Framework:     framework{"gomut", rep.Version},
		Files:         map[string]file{},
		TestFiles:     testFiles(rep.Mutants),
	}
	advice := finding.Advice(rep.Findings)
	for _, group := range tree.ByFile(rep.Mutants) {
		if group.Intact() {
			out.Files[group.File.RepoPath] = fromSource(group, advice)
		} else {
			out.Files[group.File.RepoPath] = fromFragments(group, advice)
		}
	}
	return json.NewEncoder(w).Encode(out)
}

func fromSource(group source.Group, advice map[string]string) file {
	f := file{Language: "go", Source: strings.TrimPrefix(string(group.File.Content()), source.BOM)}
	for _, m := range group.Mutants {
		start, end := group.File.Span(m)
		f.Mutants = append(f.Mutants, convert(m, advice[m.ID], m.Plain.Text, location{start, end}))
	}
	return f
}

// fromFragments is for a file that is missing or has changed. It makes up a source from the mutants' original texts, because the
// viewer fails on a location outside the source.
func fromFragments(group source.Group, advice map[string]string) file {
	f := file{Language: "go"}
	var text strings.Builder
	text.WriteString("// This file is missing or has changed since the run. These are its mutated parts.\n")
	line := 2
	for _, m := range group.Mutants {
		fmt.Fprintf(&text, "// line %d\n%s\n", m.Line, m.Original)
		start := source.Point{Line: line + 1, Column: 1}
		lastLine := m.Original[strings.LastIndexByte(m.Original, '\n')+1:]
		end := source.Point{Line: start.Line + strings.Count(m.Original, "\n"), Column: source.UTF16Len(lastLine) + 1}
		f.Mutants = append(f.Mutants, convert(m, advice[m.ID], source.ForOriginal(m), location{start, end}))
		line = end.Line + 1
	}
	f.Source = text.String()
	return f
}

func convert(m *result.Mutant, advice, replacement string, at location) mutant {
	out := mutant{
		ID: m.ID, MutatorName: m.Operator, Description: m.Description, Replacement: replacement, Location: at,
		Status: status(m.Verdict), StatusReason: m.Label(), CoveredBy: m.Tests,
	}
	if detail := cmp.Or(advice, m.Output, m.Note, finding.Meaning(m.Verdict)); detail != "" {
		out.StatusReason += ": " + terminal.Block(detail)
	}
	if out.KilledBy = m.Killers; len(m.Killers) == 0 && m.KilledBy != "" {
		out.KilledBy = []string{m.KilledBy}
	}
	return out
}

// status translates a verdict in such a way that the viewer computes the same score as gomut.
func status(v result.Verdict) string {
	switch v.Status {
	case result.Killed:
		return "Killed"
	case result.Timeout:
		return "Timeout"
	case result.Survived:
		return "Survived"
	case result.NotCovered:
		return "NoCoverage"
	case result.NotViable:
		return "CompileError"
	case result.Equivalent, result.Ignored:
		return "Ignored"
	}
	if v.Reason == result.Interrupted {
		return "Pending"
	}
	return "RuntimeError"
}

// testFiles declares each test that a mutant names, because the viewer requires that. A verdict does not say which file a test is
// in, so all go under the key "", which the format has for tests without a file.
func testFiles(mutants []result.Mutant) map[string]testFile {
	var tests []test
	seen := map[string]bool{"": true}
	for i := range mutants {
		for _, name := range slices.Concat([]string{mutants[i].KilledBy}, mutants[i].Killers, mutants[i].Tests) {
			if !seen[name] {
				seen[name] = true
				tests = append(tests, test{name, terminal.Line(name)})
			}
		}
	}
	if tests == nil {
		return nil
	}
	return map[string]testFile{"": {tests}}
}
