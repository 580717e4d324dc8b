package lsp

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/mdtext"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// A view holds the gaps of the last run, except those whose code has since moved or changed. A view itself never changes.
type view struct {
	gaps        map[string][]gap // by real path
	diagnostics map[uri.URI][]protocol.Diagnostic
}

// A gap is an undetected mutant.
type gap struct {
	*result.Mutant
	finding *result.Finding
	file    *source.File
}

func pathOf(document uri.URI) string { return fspath.Real(document.FsPath()) }

// isOnDisk reports whether a file holds the given text, apart from what editors change on loading or saving: carriage returns,
// a byte order mark and line breaks at the end.
func isOnDisk(path, text string) bool {
	saved, err := os.ReadFile(path)
	normalise := strings.NewReplacer("\r", "", "\ufeff", "")
	return err == nil && strings.TrimRight(normalise.Replace(string(saved)), "\n") == strings.TrimRight(normalise.Replace(text), "\n")
}

// refresh shows the last run.
func (s *server) refresh() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, err := s.readView()
	if err != nil {
		return s.client.ShowMessage(s.ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: "gomut: " + fault.Message(err)})
	}
	before := s.view
	s.view = now
	for document := range before.diagnostics {
		if now.diagnostics[document] == nil && err == nil {
			err = s.client.PublishDiagnostics(s.ctx, &protocol.PublishDiagnosticsParams{URI: document, Diagnostics: []protocol.Diagnostic{}})
		}
	}
	for document, diagnostics := range now.diagnostics {
		// In an unsaved buffer the new positions would be wrong, while the editor has moved the old diagnostics along with the
		// text.
		if err == nil && !s.unsaved[pathOf(document)] {
			err = s.client.PublishDiagnostics(s.ctx, &protocol.PublishDiagnosticsParams{URI: document, Diagnostics: diagnostics})
		}
	}
	return err
}

func (s *server) readView() (*view, error) {
	v := &view{gaps: map[string][]gap{}, diagnostics: map[uri.URI][]protocol.Diagnostic{}}
	run, err := s.session.Last()
	if fault.Code(err) == result.CodeNoLastRun {
		return v, nil
	} else if err != nil {
		return nil, err
	}
	tree, mutants := source.NewTree(run.Scope.Roots, s.session.Dir()), run.Report.MutantsByID()
	for _, f := range s.session.Writer(run, nil).Findings(run.Report) {
		for i, id := range f.Mutants {
			g := gap{mutants[id], &f, tree.File(mutants[id])}
			if !g.file.Holds(g.Mutant) {
				continue
			}
			path := run.Scope.Roots.Abs(g.Mutant)
			v.gaps[fspath.Real(path)] = append(v.gaps[fspath.Real(path)], g)
			if i == 0 {
				v.diagnostics[uri.File(path)] = append(v.diagnostics[uri.File(path)], g.diagnostic(tree))
			}
		}
	}
	return v, nil
}

// diagnostic returns the diagnostic for the gap's finding. Its severity is at most a warning, since the code may well be right.
func (g gap) diagnostic(tree *source.Tree) protocol.Diagnostic {
	start, end := g.file.Span(g.Mutant)
	if end.Line > start.Line { // To underline a whole body would hide what gopls says of it.
		end = source.Point{Line: start.Line, Column: start.Column + 1}
	}
	lines := slices.Concat([]string{g.finding.Message}, finding.Cases(g.finding, finding.CasesShown))
	if home := finding.Home(g.finding, tree, func(file *source.File) string { return file.Path }); home != "" {
		lines = append(lines, home)
	}
	severities := map[result.Priority]protocol.DiagnosticSeverity{
		result.High: protocol.DiagnosticSeverityWarning, result.Normal: protocol.DiagnosticSeverityInformation, result.Low: protocol.DiagnosticSeverityHint,
	}
	return protocol.Diagnostic{
		Range: protocol.Range{Start: positionOf(start), End: positionOf(end)}, Severity: severities[g.finding.Priority],
		Code: protocol.String(g.finding.ID), Source: protocol.NewOptional("gomut"), Message: protocol.String(strings.Join(lines, "\n")),
	}
}

// positionOf converts a point, which counts from 1, to an editor's position, which counts from 0. Both count columns in UTF-16.
func positionOf(p source.Point) protocol.Position {
	return protocol.Position{Line: uint32(p.Line - 1), Character: uint32(p.Column - 1)}
}

// gapsAt returns the gaps that begin on a line, which counts from zero. It returns none while the buffer has unsaved changes.
func (s *server) gapsAt(document uri.URI, line uint32) []gap {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unsaved[pathOf(document)] {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.view.gaps[pathOf(document)]), func(g gap) bool { return g.Line != int(line)+1 && g.Plain.Line != int(line)+1 })
}

// Hover shows the changes on a line that no test notices.
func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	const mostShown = 5
	gaps := s.gapsAt(params.TextDocument.URI, params.Position.Line)
	if len(gaps) == 0 {
		return nil, nil
	}
	var text strings.Builder
	for _, g := range gaps[:min(len(gaps), mostShown)] {
		diff := mdtext.Block("diff", g.file.Diff(g.Mutant, 0).Short().String())
		fmt.Fprintf(&text, "gomut: %s (`%s`)\n\n%s\n", finding.StatusName(g.Status), g.ID, strings.Join(diff, "\n"))
	}
	if len(gaps) > mostShown {
		fmt.Fprintf(&text, "and %d more\n", len(gaps)-mostShown)
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text.String()}}, nil
}
