// Package mcp offers a session to coding agents, by the Model Context Protocol. docs/editors.md lists its tools.
//
// An agent pays for every word that it reads, so the answers are small, and long lists come in pages.
package mcp

import (
	"context"
	"errors"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/tools/session"
)

const instructions = `gomut plants small faults (mutants) in Go code, and shows which ones the tests miss. A finding is one test to write.
Call run once, read list_findings, write a test for a finding or get one from suggest, and call run for that function to see it closed.`

// A server holds what all tools share.
type server struct {
	session *session.Session
	query   engine.Query // the user's own selection, which a tool may narrow
}

// Serve answers one client, until that closes its input or ctx ends.
func Serve(ctx context.Context, s *session.Session, q engine.Query, version string, in io.Reader, out io.Writer) error {
	tools := server{s, q}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "gomut", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	readOnly := &sdk.ToolAnnotations{ReadOnlyHint: true}
	add(ctx, protocol, tools.run, &sdk.Tool{Name: "run", Description: "Judge the mutants of the module, or of some functions or lines. " +
		"Verdicts that still hold are reused, so after an edit it is quick. Returns the score, what has changed, and the top findings."})
	add(ctx, protocol, tools.listFindings, &sdk.Tool{Name: "list_findings", Annotations: readOnly, Description: "List the last run's findings, the most important first."})
	add(ctx, protocol, tools.show, &sdk.Tool{Name: "show", Annotations: readOnly, Description: "Show a finding or a mutant of the last run in full, with diffs."})
	add(ctx, protocol, tools.suggest, &sdk.Tool{Name: "suggest", Description: "Search for tests that kill undetected mutants, and return them as a patch for git apply. " +
		"It writes no file. The tests expect what the code does today, so check that this is right."})
	add(ctx, protocol, tools.try, &sdk.Tool{Name: "try", Description: "Say whether the tests would catch a change, given as a unified diff. The files stay untouched."})
	err := protocol.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: nopCloser{out}})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// add registers a tool. A call of it is cancelled when the context serving ends. An error is worded as on the command line,
// with its code, and is cut to one page.
func add[In, Out any](serving context.Context, protocol *sdk.Server, answer func(context.Context, In) (Out, error), tool *sdk.Tool) {
	sdk.AddTool(protocol, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()
		out, err := answer(ctx, in)
		if err != nil {
			err = errors.New(clip(fault.Message(err)))
		}
		return nil, out, err
	})
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }
