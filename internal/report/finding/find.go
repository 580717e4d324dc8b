package finding

import (
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
)

// Find returns the findings among mutants, in the order of their rank. If isNew is not nil,
// it says which mutants the baseline does not accept.
func Find(mutants []result.Mutant, _ *source.Tree, isNew func(*result.Mutant) bool) []result.Finding {
	findings := []result.Finding{}
	for _, f := range Collect(mutants) {
		m := f.Lead()
		found := result.Finding{
			ID: "f-" + m.ID, Kind: result.AddInput, Priority: result.Normal,
			Module: m.Module, Package: m.Package, File: m.File, Line: m.Line, Function: m.Function,
			Message: f.Title() + ": " + f.Advice(), Tests: m.Tests,
		}
		for _, m := range f.Mutants {
			found.Mutants = append(found.Mutants, m.ID)
			found.New = found.New || isNew != nil && isNew(m)
		}
		findings = append(findings, found)
	}
	return findings
}
