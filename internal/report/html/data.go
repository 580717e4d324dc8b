package html

import (
	"bytes"
	"slices"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// An index is all that the page reads when it opens, and all that it searches. The rest is in a [fileDetail] for each file.
type index struct {
	Modules     []string            `json:"modules"`
	Summary     *result.Summary     `json:"summary"`
	Gates       []result.Gate       `json:"gates,omitempty"`
	Warnings    []string            `json:"warnings,omitempty"`
	Notes       []string            `json:"notes,omitempty"`
	Files       []fileIndex         `json:"files,omitempty"`
	Findings    []findingIndex      `json:"findings,omitempty"`
	Suggestions []result.Suggestion `json:"suggestions,omitempty"`
	Listed      int                 `json:"listed"` // how many findings show at first
}

type findingIndex struct {
	result.Finding
	// Diff is the diff of the finding's first mutant, as pairs of a sign and a text. It is left out if the mutant spans lines.
	Diff [][2]string `json:"diff,omitempty"`
	// Suggestions holds the positions of the finding's suggested tests in index.Suggestions.
	Suggestions []int `json:"suggestions,omitempty"`
}

type fileIndex struct {
	Path    string   `json:"path"`
	Package string   `json:"package"`
	Mutants [][6]any `json:"mutants"` // ID, status, operator, line, function, description
}

// A fileDetail is what the page needs to show one source file.
type fileDetail struct {
	// Source is empty if the file is missing or has changed.
	Source  string         `json:"source,omitempty"`
	Runs    []int          `json:"runs,omitempty"` // the syntax colouring of Source; see highlight
	Mutants []mutantDetail `json:"mutants"`        // in the order of fileIndex.Mutants
}

type mutantDetail struct {
	Start     source.Point `json:"start"`
	End       source.Point `json:"end"`
	Verdict   string       `json:"verdict"`
	Diff      [][2]string  `json:"diff,omitempty"` // sign, text
	KilledBy  string       `json:"killedBy,omitempty"`
	Tests     []string     `json:"tests,omitempty"`
	Note      string       `json:"note,omitempty"`
	Output    string       `json:"output,omitempty"`
	Reproduce string       `json:"reproduce"`
}

func newIndex(rep *result.Report, groups []source.Group, listed int) index {
	idx := index{
		Modules: []string{}, Summary: rep.Summary, Gates: rep.Gates, Listed: listed, Suggestions: rep.Suggestions,
		Warnings: finding.Warnings(rep), Notes: finding.Caveats(rep),
	}
	leads := make(map[string]int, len(rep.Findings))
	for i, f := range rep.Findings {
		idx.Findings = append(idx.Findings, findingIndex{Finding: f})
		for j := range rep.Suggestions {
			if slices.Contains(f.Suggested, &rep.Suggestions[j]) {
				idx.Findings[i].Suggestions = append(idx.Findings[i].Suggestions, j)
			}
		}
		leads[f.Mutants[0]] = i
	}
	for _, group := range groups {
		first := group.Mutants[0]
		if !slices.Contains(idx.Modules, first.Module) {
			idx.Modules = append(idx.Modules, first.Module)
		}
		file := fileIndex{Path: group.File.RepoPath, Package: first.Package}
		for _, m := range group.Mutants {
			file.Mutants = append(file.Mutants, [6]any{m.ID, m.Status, m.Operator, m.Line, m.Function, m.Description})
			if i, isLead := leads[m.ID]; isLead && m.Plain.Line == m.Plain.EndLine {
				idx.Findings[i].Diff = shortDiff(group, m)
			}
		}
		idx.Files = append(idx.Files, file)
	}
	return idx
}

func newFileDetail(group source.Group) fileDetail {
	var detail fileDetail
	intact := group.Intact()
	if intact {
		src := bytes.TrimPrefix(group.File.Content(), []byte(source.BOM))
		detail.Source, detail.Runs = string(src), highlight(src)
	}
	for _, m := range group.Mutants {
		d := mutantDetail{
			Start:   source.Point{Line: m.Line, Column: m.Column},
			Verdict: finding.Verdict(m.Verdict), Diff: shortDiff(group, m),
			KilledBy: finding.Killers(m.Verdict), Note: m.Note, Output: terminal.Block(m.Output),
			Reproduce: finding.Reproduce(m),
		}
		for _, name := range m.Tests {
			d.Tests = append(d.Tests, finding.TestName(name))
		}
		if intact {
			d.Start, d.End = group.File.Span(m)
		}
		detail.Mutants = append(detail.Mutants, d)
	}
	return detail
}

func shortDiff(group source.Group, m *result.Mutant) (lines [][2]string) {
	for _, line := range group.File.Diff(m, 0).Short() {
		lines = append(lines, [2]string{string(line.Sign), line.Text})
	}
	return lines
}
