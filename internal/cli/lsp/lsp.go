// Package lsp shows a session's findings in an editor, by the Language Server Protocol. docs/editors.md has the set-up.
//
// It offers nothing that gopls does, so the two run side by side. Opening a file only reads the store: the user's tests run
// when the user asks for that, or has turned on runs after each save.
package lsp

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/tools/session"
)

// Options are the user's choices.
type Options struct {
	Query   engine.Query
	OnSave  bool // judge after each save
	Version string
}

type server struct {
	protocol.UnimplementedServer
	Options
	session *session.Session
	client  protocol.Client
	// ctx ends when the server does. A request's own context ends as soon as the request is answered, which is too soon for a
	// run.
	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup

	mu      sync.Mutex
	view    *view
	unsaved map[string]bool    // by real path, the files whose buffers differ from the disk
	endWork context.CancelFunc // cancels the latest run or search for tests
}

// Serve answers one editor, until that says to exit or closes its input, or ctx ends.
func Serve(ctx context.Context, session *session.Session, o Options, in io.Reader, out io.Writer) error {
	s := &server{Options: o, session: session, view: &view{}, unsaved: map[string]bool{}, endWork: func() {}}
	s.ctx, s.stop = context.WithCancel(ctx)
	s.mu.Lock() // No request may be answered before there is a client.
	_, connection, client := protocol.NewServer(s.ctx, s, jsonrpc2.NewStream(stream{in, out}))
	s.client = client
	s.mu.Unlock()
	select {
	case <-connection.Done():
	case <-s.ctx.Done():
	}
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	s.work.Wait()
	return ctx.Err()
}

type stream struct {
	io.Reader
	io.Writer
}

func (stream) Close() error { return nil }

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var settings struct {
		OnSave bool `json:"onSave"`
	}
	_ = json.Unmarshal(params.InitializationOptions, &settings) // Most editors send none.
	s.OnSave = s.OnSave || settings.OnSave
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "gomut", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			HoverProvider: protocol.Boolean(true), CodeActionProvider: protocol.Boolean(true),
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{runCommand, suggestCommand}},
		},
	}, nil
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error { return s.refresh() }

func (s *server) Shutdown(context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endWork()
	return nil
}

func (s *server) Exit(context.Context) error {
	s.stop()
	return nil
}

// DidOpen looks at the store again, since another process may have made a run.
func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.noteBuffer(params.TextDocument.URI, &params.TextDocument.Text)
	return s.refresh()
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			s.noteBuffer(params.TextDocument.URI, &whole.Text)
		}
	}
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.noteBuffer(params.TextDocument.URI, nil)
	return nil
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	s.noteBuffer(params.TextDocument.URI, nil)
	if s.OnSave {
		s.start(func(ctx context.Context) (string, error) {
			_, err := s.run(ctx, s.Query)
			return "", err
		})
	}
	return s.refresh()
}

// noteBuffer records whether an editor's buffer differs from the file on disk. Text is nil if the buffer was just saved or
// closed. The mutants' positions refer to the saved file, so they cannot be used in a buffer that differs.
func (s *server) noteBuffer(document uri.URI, text *string) {
	isUnsaved := text != nil && !isOnDisk(document.FsPath(), *text)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsaved[pathOf(document)] = isUnsaved
}
