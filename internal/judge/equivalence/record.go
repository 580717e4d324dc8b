package equivalence

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/gotool/buildcache"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
)

// record has the go command compile a package, and returns the compiler's command line.
// So the flags are exactly the user's. What the command reads stays in the temporary directory.
func record(ctx context.Context, o Options, pkg *project.Package, withTests bool) (command, error) {
	g := o.Project.Go
	dir, err := os.MkdirTemp(o.TempDir, "record")
	if err != nil {
		return command{}, err
	}
	overlay, err := g.Flags.Overlay.Flag(dir)
	if err != nil {
		return command{}, err
	}
	graph := filepath.Join(dir, "actions.json")
	// Cover counters would put other files in the place of the user's.
	flags := slices.DeleteFunc(slices.Clone(g.Flags.Build), func(f string) bool { return strings.HasPrefix(f, "-cover") })
	args := slices.Concat([]string{"list", "-export", "-a=false", "-work", "-cover=false", overlay, "-debug-actiongraph=" + graph}, flags)
	for _, value := range g.Flags.GC {
		args = append(args, "-gcflags="+value)
	}
	// -D only matters to relative imports. A new value makes the cache miss, and marks the commands.
	marker := "-D=" + filepath.Base(dir)
	args = append(args, "-gcflags="+pkg.Path+"="+o.Project.GCFlags(pkg)+" "+marker, "-test="+strconv.FormatBool(withTests), pkg.Path)
	env := []string{"GOTMPDIR=" + dir}
	if g.Env["GOCACHEPROG"] == "" {
		env = append(env, "GOCACHEPROG="+buildcache.Program(o.Self, g.Env["GOCACHE"], dir))
	}
	if _, err := g.Run(ctx, env, args...); err != nil {
		return command{}, err
	}
	return readCommand(g, graph, marker, pkg)
}

func hasInternalTests(p *project.Project, pkg *project.Package) bool {
	return slices.ContainsFunc(p.Suites, func(s *project.Suite) bool {
		tested := s.Links[pkg.Path]
		return s.Path == pkg.Path && (tested == nil || len(tested.GoFiles) > len(pkg.GoFiles))
	})
}

func readCommand(g *gocmd.Go, graph, marker string, pkg *project.Package) (command, error) {
	var actions []struct {
		Package string
		Cmd     []string
	}
	text, err := os.ReadFile(graph)
	if err == nil {
		err = json.Unmarshal(text, &actions)
	}
	if err != nil {
		return command{}, fmt.Errorf("reading what the go command ran: %w", err)
	}
	var commands []command
	for _, action := range actions {
		for _, line := range action.Cmd {
			if words := splitCommand(line); action.Package == pkg.Path && slices.Contains(words, marker) {
				commands = append(commands, newCommand(g, words))
			}
		}
	}
	if len(commands) == 0 {
		return command{}, errors.New("the go command did not say how it runs the compiler")
	}
	// With its tests, the package is compiled twice.
	return slices.MaxFunc(commands, func(a, b command) int { return cmp.Compare(len(a.files), len(b.files)) }), nil
}

var commandWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// splitCommand undoes the go command's quoting, which is that of Go strings.
func splitCommand(line string) []string {
	words := commandWord.FindAllString(line, -1)
	for i, word := range words {
		if plain, err := strconv.Unquote(word); err == nil && word[0] == '"' {
			words[i] = plain
		}
	}
	return words
}
