// Package gocmd runs the go command with the user's settings.
package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/gotool/toolchain"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/wire"
)

// Go is the go command as seen from one directory.
type Go struct {
	Dir   string
	Env   map[string]string // what 'go env' prints
	Flags Flags
}

// Find asks the go command about dir, which must be absolute, and reads testFlags as 'go test' would.
func Find(ctx context.Context, dir string, testFlags []string) (*Go, error) {
	g := &Go{Dir: dir}
	// Naming the variables spares the go command a run of the C compiler.
	out, err := g.Run(ctx, nil, slices.Concat([]string{"env", "-json"}, placeVars(), buildVars())...)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fault.Usage(result.CodeGoUnusable, "gomut needs the go command; install Go and put it on PATH")
	}
	if err != nil {
		return nil, fault.Usage(result.CodeGoUnusable, "go env: %w", err)
	}
	if err := json.Unmarshal(out, &g.Env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	if err := toolchain.CheckReadable(g.Env["GOVERSION"]); err != nil {
		return nil, fault.Usage(result.CodeGoUnusable, "%w", err)
	}
	g.Flags, err = ParseFlags(dir, g.Env["GOFLAGS"], testFlags)
	return g, err
}

// Environ returns the environment for the go command and for tests. It is gomut's own, less the variables that would activate a
// mutant in a child process.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, wire.MutantVar+"=") || strings.HasPrefix(entry, wire.NameVar+"=")
	})
}

// CommandEnv returns the environment for gomut's own runs of the go command. A -json in GOFLAGS is meant for
// 'go test', but 'go list' takes it too and then refuses -f, so it is left out.
func (g *Go) CommandEnv() []string {
	words := goflagsWord.FindAllString(g.Env["GOFLAGS"], -1)
	kept := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		name, _, _ := splitFlag(strings.Trim(word, `'"`))
		return name == "json"
	})
	if len(kept) == len(words) {
		return Environ()
	}
	// The space keeps the value from being empty, in which case the one from 'go env -w' would count.
	return append(Environ(), "GOFLAGS="+strings.Join(kept, " ")+" ")
}

// A Failure is an exit of the go command with an error, and what it printed.
type Failure struct{ Output string }

func (f *Failure) Error() string { return f.Output }

var sourcePosition = regexp.MustCompile(`(?m)\.go:\d+(:\d+)?: `)

// IsCompileError reports whether the output names a position in a Go file. That tells an error in the source from a problem
// with the machine, such as a full disk.
func (f *Failure) IsCompileError() bool { return sourcePosition.MatchString(f.Output) }

// Run runs the go command with more environment variables, and returns its standard output.
func (g *Go) Run(ctx context.Context, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = g.Dir
	cmd.Env = slices.Concat(g.CommandEnv(), []string{"PWD=" + g.Dir}, env)
	cmd.WaitDelay = time.Second
	endWithChildren(cmd)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return out, &Failure{strings.TrimSpace(stderr.String() + string(out))}
	}
	return out, err
}

// Quote joins words into a value for -toolexec or GOCACHEPROG, quoted so that the go command splits it into the same words.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quote := "'"
		if strings.Contains(word, quote) {
			quote = `"`
		}
		quoted[i] = quote + word + quote
	}
	return strings.Join(quoted, " ")
}

// MainModules returns the directory of each main module, by module path: the module that holds dir, or all modules of its
// workspace.
func MainModules(ctx context.Context, dir string) map[string]string {
	out, _ := (&Go{Dir: dir}).Run(ctx, nil, "list", "-m", "-json=false", "-f", "{{.Path}} {{.Dir}}")
	roots := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, root, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		roots[path] = root
	}
	return roots
}
