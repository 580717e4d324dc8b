// Package sarif writes SARIF 2.1.0 for code scanning: one result for each undetected mutant.
package sarif

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// maxResults is the most results that GitHub keeps of a run. It accepts more, but then silently drops some by their severity
// alone, so gomut makes the choice itself.
const maxResults = 5_000

type rule struct{ id, level, summary, help string }

// rules returns the SARIF rules, in the order that [ruleIndex] counts on.
func rules() []rule {
	return []rule{
		{"survived", sarif.LevelWarning, "A change to the code that no test notices",
			"Tests run this code and still pass when it is changed. Add the input or the assertion that the message names."},
		{"not-covered", sarif.LevelNote, "Code that no test reaches",
			"No test runs this code, so any change to it goes unnoticed. Add a test that runs it and checks the outcome."},
	}
}

func ruleIndex(m *result.Mutant) int {
	if m.Status == result.Survived {
		return 0
	}
	return 1
}

// Write writes rep, the most useful results first.
func Write(w io.Writer, rep *result.Report, tree *source.Tree) error {
	run := sarif.NewRunWithInformationURI("gomut", "https://github.com/gomut/gomut").WithColumnKind("utf16CodeUnits")
	if rep.Version != "" {
		run.Tool.Driver.WithVersion(rep.Version)
	}
	for _, r := range rules() {
		run.Tool.Driver.AddRule(sarif.NewReportingDescriptor().WithID(r.id).
			WithShortDescription(sarif.NewMultiformatMessageString().WithText(r.summary)).
			WithFullDescription(sarif.NewMultiformatMessageString().WithText(r.help)).
			WithHelp(sarif.NewMultiformatMessageString().WithText(r.help)).
			WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(r.level)))
	}

	undetected, advice := byUsefulness(rep), finding.Advice(rep.Findings)
	warnings := finding.Warnings(rep)
	if len(undetected) > maxResults {
		warnings = append(warnings, fmt.Sprintf("only the first %s of %s undetected mutants are listed", humanize.Number(maxResults), humanize.Number(len(undetected))))
		undetected = undetected[:maxResults]
	}
	for _, m := range undetected {
		run.Results = append(run.Results, convert(m, advice[m.ID], tree.File(m)))
	}

	invocation := sarif.NewInvocation().WithExecutionSuccessful(true)
	notify := func(level, text string) {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(level).WithMessage(message(text)))
	}
	for _, warning := range warnings {
		notify(sarif.LevelWarning, warning)
	}
	for _, note := range finding.Caveats(rep) {
		notify(sarif.LevelNote, note)
	}
	run.Invocations = append(run.Invocations, invocation)
	if err := sarif.NewReport().AddRun(run).Write(w); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

// byUsefulness orders the undetected mutants: those that are new since the baseline, then the first mutant of each finding, and
// then the others. The others add little, and so are the first to go if there are too many.
func byUsefulness(rep *result.Report) (mutants []*result.Mutant) {
	var fresh, leads, others []string
	for _, f := range rep.Findings {
		fresh, leads, others = append(fresh, f.NewMutants...), append(leads, f.Mutants[0]), append(others, f.Mutants[1:]...)
	}
	unlisted := rep.MutantsByID()
	for _, id := range slices.Concat(fresh, leads, others) {
		if m := unlisted[id]; m != nil {
			mutants = append(mutants, m)
			delete(unlisted, id)
		}
	}
	return mutants
}

func convert(m *result.Mutant, advice string, file *source.File) *sarif.Result {
	region := sarif.NewRegion().WithStartLine(max(m.Line, 1))
	if file.Holds(m) {
		start, end := file.Span(m)
		region.WithStartLine(start.Line).WithStartColumn(start.Column).WithEndLine(end.Line).WithEndColumn(end.Column)
	}
	uri := (&url.URL{Path: file.RepoPath}).String()
	rule := rules()[ruleIndex(m)]
	return sarif.NewResult().WithRuleID(rule.id).WithRuleIndex(ruleIndex(m)).WithLevel(rule.level).
		WithMessage(message(fmt.Sprintf("%s: %s\nReproduce: %s", finding.Change(m), advice, finding.Reproduce(m)))).
		// GitHub's own fingerprint, primaryLocationLineHash, is not set here. Its upload action fills that in, and warns if it
		// finds a value that differs from the one it computes.
		WithPartialFingerprints(map[string]string{"gomutMutantId/v1": m.ID}).
		AddLocation(sarif.NewLocation().WithPhysicalLocation(sarif.NewPhysicalLocation().
			WithArtifactLocation(sarif.NewArtifactLocation().WithURI(uri).WithURIBaseID("%SRCROOT%")).
			WithRegion(region)))
}

// message escapes what SARIF reads as placeholders and links, which Go's literals and generic calls resemble.
func message(text string) *sarif.Message {
	text = strings.ReplaceAll(strings.ReplaceAll(terminal.Block(text), "{", "{{"), "}", "}}")
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarif.NewTextMessage(text)
}
