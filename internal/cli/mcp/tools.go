package mcp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/selection"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/tools/session"
)

type runInput struct {
	Functions  []string `json:"functions,omitempty" jsonschema:"only these, such as Total or Cart.Total; * is a wildcard"`
	Lines      []string `json:"lines,omitempty" jsonschema:"only these, as FILE:LINE or FILE:FIRST-LAST"`
	Diff       string   `json:"diff,omitempty" jsonschema:"only the lines changed since this git ref"`
	MaxSeconds int      `json:"max_seconds,omitempty" jsonschema:"stop judging after that long (default 45); the next call goes on from there"`
}

type runOutput struct {
	Score    string   `json:"score"`
	Mutants  string   `json:"mutants"`
	Changes  string   `json:"changes,omitempty"`
	Finished bool     `json:"finished" jsonschema:"false if time ran out; call run again"`
	Notes    []string `json:"notes,omitempty"`
	findingsPage
}

func (s server) run(ctx context.Context, in runInput) (out runOutput, err error) {
	// Many clients give up on a call after a minute.
	const usualSeconds, topFindings = 45, 5
	q, err := s.narrowed(in.Functions, in.Lines)
	if err != nil {
		return out, err
	}
	q.Selection.Diff, q.MaxTime = cmp.Or(in.Diff, q.Selection.Diff), time.Duration(cmp.Or(max(in.MaxSeconds, 0), usualSeconds))*time.Second
	run, err := s.session.Update(ctx, q)
	if err != nil {
		return out, err
	}
	rep := run.Report
	out = runOutput{
		Score: finding.Score(rep.Summary), Mutants: finding.Tally(rep.Summary),
		Finished:     !slices.ContainsFunc(rep.Mutants, func(m result.Mutant) bool { return m.Reason == result.Interrupted }),
		findingsPage: s.pageOf(run, s.session.Writer(run, nil).Findings(rep), 0, topFindings),
	}
	out.Notes, _ = page(finding.Caveats(rep), 0, usualPage)
	out.NextOffset = 0 // It would be of no use to list_findings, which pages through the whole last run, not just this query.
	if rep.Changes != nil {
		out.Changes = rep.Changes.String()
	}
	return out, nil
}

// narrowed returns the server's query, limited to the given functions and lines if there are any.
func (s server) narrowed(functions, lines []string) (engine.Query, error) {
	q := s.query
	others, places := selection.SplitPlaces(lines)
	if len(others) > 0 {
		return q, fault.Usage(result.CodeBadFlag, "%q is not of the form FILE:LINE, such as cart/total.go:12", others[0])
	}
	if len(functions)+len(places) > 0 {
		q.Selection.Funcs, q.Selection.Places = functions, places
	}
	return q, nil
}

type listInput struct {
	Path     string `json:"path,omitempty" jsonschema:"only in this file or below this directory"`
	Function string `json:"function,omitempty" jsonschema:"only in this function, such as Total or Cart.Total; * is a wildcard"`
	Offset   int    `json:"offset,omitempty" jsonschema:"the next_offset of the page before"`
	Limit    int    `json:"limit,omitempty" jsonschema:"how many to return (default 10, at most 50)"`
}

type findingsPage struct {
	Total      int            `json:"total_findings"`
	Findings   []briefFinding `json:"findings"`
	NextOffset int            `json:"next_offset,omitempty"`
}

type briefFinding struct {
	ID       string             `json:"id"`
	At       string             `json:"at"`
	Function string             `json:"function"`
	Kind     result.FindingKind `json:"kind"`
	Priority result.Priority    `json:"priority"`
	Message  string             `json:"message"`
	Mutants  int                `json:"mutants"`
	Extend   string             `json:"closest_test,omitempty"`
}

func (s server) listFindings(_ context.Context, in listInput) (findingsPage, error) {
	run, err := s.session.Last()
	if err != nil {
		return findingsPage{}, err
	}
	isNamed := func(m result.Mutant) bool { return in.Function == "" || selection.MatchesFunc(in.Function, &m) }
	// An empty list would say that the function has no gaps.
	if in.Function != "" && !slices.ContainsFunc(run.Report.Mutants, isNamed) {
		return findingsPage{}, fault.Usage(result.CodeUnknownMutant, "the last run has no mutants in a function %s; write a method as Type.Method or *.Method", in.Function)
	}
	findings := slices.DeleteFunc(s.session.Writer(run, nil).Findings(run.Report), func(f result.Finding) bool {
		return !isNamed(result.Mutant{Package: f.Package, Function: f.Function}) || !s.isBelow(run.Scope.Roots.Abs(&result.Mutant{Module: f.Module, File: f.File}), in.Path)
	})
	return s.pageOf(run, findings, in.Offset, in.Limit), nil
}

func (s server) isBelow(file, path string) bool {
	return path == "" || fspath.Within(file, fspath.From(s.session.Dir(), filepath.FromSlash(path)))
}

func (s server) pageOf(run *store.Run, findings []result.Finding, offset, limit int) findingsPage {
	part, next := page(findings, offset, limit)
	out := findingsPage{Total: len(findings), Findings: []briefFinding{}, NextOffset: next}
	at := func(module, file string, line int) string {
		return fmt.Sprintf("%s:%d", run.Scope.Roots.Path(&result.Mutant{Module: module, File: file}, s.session.Dir()), line)
	}
	for _, f := range part {
		brief := briefFinding{ID: f.ID, At: at(f.Module, f.File, f.Line), Function: f.Function, Kind: f.Kind, Priority: f.Priority, Message: f.Message, Mutants: len(f.Mutants)}
		if f.Closest != nil {
			brief.Extend = f.Closest.Name + " at " + at(f.Module, f.Closest.File, f.Closest.Line)
		}
		out.Findings = append(out.Findings, brief)
	}
	return out
}

type showInput struct {
	ID     string `json:"id" jsonschema:"of a finding or a mutant"`
	Offset int    `json:"offset,omitempty" jsonschema:"the next_offset of the page before"`
}

type showOutput struct {
	Text       string `json:"text"`
	NextOffset int    `json:"next_offset,omitempty"`
}

func (s server) show(_ context.Context, in showInput) (out showOutput, err error) {
	run, err := s.session.Last()
	if err != nil {
		return out, err
	}
	var text strings.Builder
	writer := s.session.Writer(run, &text)
	if m := run.Report.MutantsByID()[in.ID]; m != nil {
		err = writer.Show(m)
	} else if found, _ := writer.ShowFinding(run.Report, in.ID); !found { // Writing to a strings.Builder cannot fail.
		err = unknown(in.ID)
	}
	out.Text, out.NextOffset = pageOfText(text.String(), in.Offset)
	return out, err
}

func unknown(id string) error {
	return fault.Usage(result.CodeUnknownMutant, "the last run has no finding or mutant %s; a test may have closed the gap, and list_findings has the present IDs", id)
}

type suggestInput struct {
	Finding       string `json:"finding,omitempty" jsonschema:"the ID of the finding to close"`
	Function      string `json:"function,omitempty" jsonschema:"the function to write tests for, in place of a finding"`
	BudgetSeconds int    `json:"budget_seconds,omitempty" jsonschema:"how long to search (default 15)"`
}

type suggestOutput struct {
	Patch   string   `json:"patch"`
	Mutants int      `json:"undetected_mutants"`
	Killed  int      `json:"killed"`
	Left    []string `json:"left,omitempty" jsonschema:"why the others have no test"`
	Bugs    []string `json:"possible_bugs,omitempty" jsonschema:"calls on which the unmutated code panics or hangs"`
}

// suggest takes one finding or function at a time, since a patch cannot be cut into pages.
func (s server) suggest(ctx context.Context, in suggestInput) (out suggestOutput, err error) {
	const usualSeconds = 15
	q := s.query
	switch {
	case in.Finding != "":
		q.Selection.IDs, err = s.mutantsOf(in.Finding)
	case in.Function != "":
		q.Selection.Funcs = []string{in.Function}
	default:
		err = fault.Usage(result.CodeBadFlag, "name a finding or a function")
	}
	if err != nil {
		return out, err
	}
	budget := time.Duration(cmp.Or(max(in.BudgetSeconds, 0), usualSeconds)) * time.Second
	_, answer, err := s.session.Suggest(ctx, q, session.Search{Budget: budget, Say: func(string) {}})
	if err != nil {
		return out, err
	}
	out = suggestOutput{Patch: answer.Patch, Mutants: answer.Mutants, Killed: answer.Killed}
	for _, left := range answer.Left[:min(len(answer.Left), usualPage)] {
		out.Left = append(out.Left, left.Finding+": "+left.Message)
	}
	for _, bug := range answer.Bugs[:min(len(answer.Bugs), usualPage)] {
		out.Bugs = append(out.Bugs, bug.Code+": "+cmp.Or(bug.Panic, "it hangs"))
	}
	return out, nil
}

func (s server) mutantsOf(id string) ([]string, error) {
	run, err := s.session.Last()
	if err != nil {
		return nil, err
	}
	for _, f := range s.session.Writer(run, nil).Findings(run.Report) {
		if f.ID == id {
			return f.Mutants, nil
		}
	}
	return nil, unknown(id)
}

type tryInput struct {
	Patch string `json:"patch" jsonschema:"a unified diff against the files as they are now"`
}

type tryOutput struct {
	Detected bool   `json:"detected"`
	Verdict  string `json:"verdict"`
	KilledBy string `json:"killed_by,omitempty"`
	Output   string `json:"output,omitempty"`
}

func (s server) try(ctx context.Context, in tryInput) (tryOutput, error) {
	verdict, err := s.session.Try(ctx, strings.NewReader(in.Patch), "the request")
	return tryOutput{verdict.Status.Detected(), verdict.Label(), verdict.KilledBy, clip(cmp.Or(verdict.Output, verdict.Note))}, err
}
