package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// An agent is one script's client of 'gomut mcp'. It starts the server at its first call.
type agent struct {
	once    sync.Once
	env     []string
	session *mcp.ClientSession
}

type agentKey struct{}

// callTool takes a tool and its arguments as JSON, in which "@FILE" stands for a file's text. With "!", the call must fail.
func callTool(ts *testscript.TestScript, mustFail bool, args []string) {
	a, ctx := ts.Value(agentKey{}).(*agent), context.Background()
	a.once.Do(func() {
		server := exec.Command("gomut", "mcp")
		server.Dir, server.Env, server.Stderr = ts.MkAbs("."), a.env, os.Stderr
		var err error
		a.session, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
		ts.Check(err)
		ts.Defer(func() { _ = a.session.Close() })
	})
	var arguments map[string]any
	ts.Check(json.Unmarshal([]byte(args[1]), &arguments))
	for name, value := range arguments {
		if text, ok := value.(string); ok && strings.HasPrefix(text, "@") {
			arguments[name] = ts.ReadFile(text[1:])
		}
	}
	answer, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: args[0], Arguments: arguments})
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), answer.Content[0].(*mcp.TextContent).Text)
	if answer.IsError != mustFail {
		ts.Fatalf("the call failed: %t", answer.IsError)
	}
}
