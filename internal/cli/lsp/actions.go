package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/selection"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/tools/session"
)

// The commands. Their arguments are strings.
const (
	runCommand     = "gomut.run"     // any places, as FILE:LINE or FILE:FIRST-LAST
	suggestCommand = "gomut.suggest" // the IDs of mutants
)

// CodeAction offers, for each finding on a line, to add a test and to ignore the mutants. It also offers to judge the function
// around the line, or all the code.
func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	document, line := params.TextDocument.URI, params.Range.Start.Line
	actions := []protocol.CommandOrCodeAction{}
	add := func(kind protocol.CodeActionKind, action protocol.CodeAction) {
		if only := params.Context.Only; len(only) == 0 || slices.ContainsFunc(only, func(wanted protocol.CodeActionKind) bool { return strings.HasPrefix(string(kind), string(wanted)) }) {
			action.Kind = &kind
			actions = append(actions, &action)
		}
	}
	gaps := s.gapsAt(document, line)
	for len(gaps) > 0 {
		first := gaps[0]
		add(protocol.CodeActionKindQuickFix, command("gomut: add a test for "+first.Function, suggestCommand, first.finding.Mutants...))
		var ids []string
		gaps = slices.DeleteFunc(gaps, func(g gap) bool {
			if g.finding == first.finding && g.Line == first.Line {
				ids = append(ids, g.ID)
			}
			return g.finding == first.finding
		})
		if edit, ok := ignoreComment(first.file.Content(), first.Line, ids); ok {
			add(protocol.CodeActionKindQuickFix, protocol.CodeAction{
				Title: "gomut: ignore " + humanize.Count(len(ids), "mutant") + " on this line",
				Edit:  &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{document: {edit}}},
			})
		}
	}
	// These actions have a kind of their own. The standard kind "source" does not suit them: editors hide it from their usual
	// menu, and may be set up to run such actions on each save.
	const judging = "gomut"
	if name, place, ok := functionAt(document.FsPath(), int(line)+1); ok {
		add(judging, command("gomut: judge "+name, runCommand, place.String()))
	}
	add(judging, command("gomut: judge all", runCommand))
	return actions, nil
}

func command(title, name string, arguments ...string) protocol.CodeAction {
	c := protocol.Command{Title: title, Command: name}
	for _, argument := range arguments {
		encoded, _ := json.Marshal(argument) // A string cannot fail.
		c.Arguments = append(c.Arguments, encoded)
	}
	return protocol.CodeAction{Title: title, Command: c}
}

// ExecuteCommand answers at once, since the work may take minutes. Its outcome comes as a message.
func (s *server) ExecuteCommand(_ context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	arguments := make([]string, len(params.Arguments))
	for i, argument := range params.Arguments {
		if json.Unmarshal(argument, &arguments[i]) != nil {
			return nil, fmt.Errorf("the arguments of %s must be strings", params.Command)
		}
	}
	q := s.Query
	switch params.Command {
	case runCommand:
		if _, places := selection.SplitPlaces(arguments); len(places) > 0 {
			q.Selection.Places = places
		}
		s.start(func(ctx context.Context) (string, error) { return s.run(ctx, q) })
	case suggestCommand:
		q.Selection.IDs = arguments
		s.start(func(ctx context.Context) (string, error) { return s.suggest(ctx, q) })
	default:
		return nil, fmt.Errorf("gomut has no command %s", params.Command)
	}
	return protocol.LSPAny("null"), nil
}

// start cancels any work that is under way, and begins the given work in the background. When that ends, the editor shows its
// message or error, if it has one.
func (s *server) start(work func(context.Context) (message string, err error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	s.endWork()
	ctx, cancel := context.WithCancel(s.ctx)
	s.endWork = cancel
	s.work.Go(func() {
		defer cancel()
		text, err := work(ctx)
		message := &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: "gomut: " + text}
		if err != nil {
			message.Type, message.Message = protocol.MessageTypeWarning, "gomut: "+fault.Message(err)
		}
		if ctx.Err() == nil && (err != nil || text != "") {
			_ = s.client.ShowMessage(ctx, message) // If the editor has gone, the server is about to end.
		}
	})
}

func (s *server) run(ctx context.Context, q engine.Query) (message string, err error) {
	run, err := s.session.Update(ctx, q)
	if err != nil {
		return "", err
	}
	message = finding.Score(run.Report.Summary)
	if changes := run.Report.Changes; changes != nil {
		message = changes.String() + ". " + message
	}
	return message, s.refresh()
}

// suggest has the editor add the tests, so that the user can read them before saving, and undo them.
func (s *server) suggest(ctx context.Context, q engine.Query) (message string, err error) {
	const budget = 15 * time.Second
	found, answer, err := s.session.Suggest(ctx, q, session.Search{Budget: budget, Say: func(string) {}})
	switch {
	case err != nil:
		return "", err
	case len(answer.Tests) == 0 && len(answer.Left) > 0:
		return "found no test: " + answer.Left[0].Message, nil
	case len(answer.Tests) == 0:
		return "the last run has detected these mutants", nil
	}
	var edit protocol.WorkspaceEdit
	for _, file := range found.Files {
		document := uri.File(file.Path)
		s.mu.Lock()
		isUnsaved := s.unsaved[pathOf(document)]
		s.mu.Unlock()
		if isUnsaved || file.Before != nil && !isOnDisk(file.Path, string(file.Before)) {
			return "", fault.Usage(result.CodeBadOutput, "%s has changes that the search did not see; save it, and ask again", file.Name)
		}
		edit.DocumentChanges = append(edit.DocumentChanges, changesOf(document, file.Before, file.After)...)
	}
	applied, err := s.client.ApplyEdit(ctx, &protocol.ApplyWorkspaceEditParams{Label: new("gomut: add a test"), Edit: edit})
	if err == nil && !applied.Applied {
		err = errors.New("the editor did not take the test; 'gomut suggest' prints it as a patch")
	}
	first := &answer.Tests[0]
	return fmt.Sprintf("added %s to %s. It expects what the code does today, so check that this is right", first.Title(), first.File), err
}
