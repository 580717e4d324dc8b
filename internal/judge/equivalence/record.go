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

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
)

// record has the go command compile a package, and returns the compiler's command line, whose flags are thus
// exactly those of the user's own builds. The files that the command reads stay in the temporary directory.
func record(ctx context.Context, o Options, pkg *project.Package, withTests bool) (command, error) {
	g := o.Project.Go
	dir, err := os.MkdirTemp(o.TempDir, "record")
	if err != nil {
		return command{}, err
	}
	stage := build.Stage{Files: map[string][]byte{}, Discard: true}
	// The command is run again for each survivor, and the user may edit the sources meanwhile, so it gets copies of them. Files
	// in the module cache need no copies, and the go command would refuse an overlay of them.
	if pkg.Module.Version == "" {
		for _, file := range sourcesOf(o.Project, pkg) {
			if stage.Files[file], err = o.Project.Source(file); err != nil {
				return command{}, err
			}
		}
	}
	staged, err := stage.Write(g, o.Self, dir)
	if err != nil {
		return command{}, err
	}
	graph := filepath.Join(dir, "actions.json")
	// Cover counters would put other files in the place of the user's.
	flags := slices.DeleteFunc(slices.Clone(g.Flags.Build), func(f string) bool { return strings.HasPrefix(f, "-cover") })
	args := slices.Concat([]string{"list", "-export", "-a=false", "-work", "-cover=false", staged.Flag, "-debug-actiongraph=" + graph}, flags)
	for _, value := range g.Flags.GC {
		args = append(args, "-gcflags="+value)
	}
	// The compiler's flag -D matters only to relative imports, so it can serve as a tag. A new value makes the build cache miss,
	// so that the compiler runs at all, and it marks this package's commands among the others.
	tag := "-D=" + filepath.Base(dir)
	args = append(args, "-gcflags="+pkg.Path+"="+o.Project.GCFlags(pkg)+" "+tag, "-test="+strconv.FormatBool(withTests), pkg.Path)
	if _, err := g.Run(ctx, staged.Env, args...); err != nil {
		return command{}, err
	}
	return readCommand(g, staged.Overlay, graph, tag, pkg)
}

// sourcesOf returns the Go files of a package, with its own test files.
func sourcesOf(p *project.Project, pkg *project.Package) []string {
	for _, s := range p.Suites {
		if tested := s.Links[pkg.Path]; s.Path == pkg.Path && tested != nil {
			return tested.GoFiles
		}
	}
	return pkg.GoFiles
}

// hasInternalTests reports whether a package may have test files that are compiled into it.
func hasInternalTests(p *project.Project, pkg *project.Package) bool {
	return slices.ContainsFunc(p.Suites, func(s *project.Suite) bool {
		tested := s.Links[pkg.Path]
		return s.Path == pkg.Path && (tested == nil || len(tested.GoFiles) > len(pkg.GoFiles))
	})
}

// readCommand finds the compiler's command line in the file that -debug-actiongraph wrote.
func readCommand(g *gocmd.Go, overlay gocmd.Overlay, graph, tag string, pkg *project.Package) (command, error) {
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
			if words := splitCommand(line); action.Package == pkg.Path && slices.Contains(words, tag) {
				commands = append(commands, newCommand(g, overlay, words))
			}
		}
	}
	if len(commands) == 0 {
		return command{}, errors.New("the go command did not say how it runs the compiler")
	}
	// With its tests, the package is compiled twice. The command with the test files is the one with more files.
	return slices.MaxFunc(commands, func(a, b command) int { return cmp.Compare(len(a.files), len(b.files)) }), nil
}

var commandWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// splitCommand undoes the go command's quoting, which is that of Go strings.
func splitCommand(line string) []string {
	words := commandWord.FindAllString(line, -1)
	for i, word := range words {
		if unquoted, err := strconv.Unquote(word); err == nil && word[0] == '"' {
			words[i] = unquoted
		}
	}
	return words
}
