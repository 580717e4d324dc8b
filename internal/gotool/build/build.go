// Package build compiles test binaries: with schemata, plain, or with one patch.
//
// Every binary is built from the sources as they were when the project was loaded, whatever has been saved since.
// Where that cannot be done, the error wraps [ErrSourceChanged].
package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
)

// ErrSourceChanged is wrapped by the error for a build that cannot be given the sources as they were loaded.
var ErrSourceChanged = project.ErrSourceChanged

// A Builder builds the suites of a project. It is safe for concurrent use.
type Builder struct {
	Project *project.Project
	Self    string // gomut's executable, which the go command starts as the wrapper and as GOCACHEPROG
	BuildID string // identifies Self in the build cache's keys; see [wrapflag.ThisBuild]
	Dir     string // holds the binaries; the caller removes it

	// files holds the texts that were given to [Builder.With], by absolute path.
	files map[string][]byte
}

// With returns a Builder whose builds all see the given texts, by absolute path, in place of the user's files or as new files.
// A nil text hides a file.
func (b *Builder) With(files map[string][]byte) *Builder {
	with := *b
	with.files = files
	return &with
}

// A request describes one run of 'go test -c'.
type request struct {
	suites []*project.Suite
	stage  Stage
	gc     []string // the values of -gcflags, if they are not the user's
	env    []string
	flags  []string

	// instructions tell the wrapper what to do with each package, by import path. If there are any, gomut is the -toolexec
	// program, and wrapperFlags are added to its command line.
	instructions map[string]wrapflag.Instruction
	wrapperFlags []string
}

// Plain builds a suite without schemata, as go test would, and returns the path of the binary.
func (b *Builder) Plain(ctx context.Context, suite *project.Suite) (string, error) {
	binaries, err := b.runAndKeep(ctx, request{suites: []*project.Suite{suite}})
	if isGoFailure(err) {
		err = project.DoesNotBuild(err)
	}
	return binaries[suite], err
}

// Covered is like Plain, but adds Go's coverage counters to the given packages.
func (b *Builder) Covered(ctx context.Context, suite *project.Suite, packages []string) (string, error) {
	binaries, err := b.runAndKeep(ctx, request{suites: []*project.Suite{suite}, flags: []string{"-coverpkg=" + strings.Join(packages, ",")}})
	return binaries[suite], err
}

// runAndKeep builds binaries that last as long as the Builder's directory.
func (b *Builder) runAndKeep(ctx context.Context, r request) (map[*project.Suite]string, error) {
	dir, err := os.MkdirTemp(b.Dir, "bin")
	if err != nil {
		return nil, fmt.Errorf("making room for test binaries: %w", err)
	}
	return b.run(ctx, dir, r)
}

// run builds into dir, and returns each suite's binary. A compile error is a [gocmd.Failure].
//
// The user may have saved files since the project was loaded. An overlay shows the go command the loaded text of those files
// instead. If a file is saved while the go command is at work, there is no telling which text it read, so the build is
// repeated.
func (b *Builder) run(ctx context.Context, dir string, r request) (map[*project.Suite]string, error) {
	const maxBuilds = 3
	before, err := b.Project.Edits(r.suites)
	if err != nil {
		return nil, err
	}
	for range maxBuilds {
		if len(before.Undo) > 0 && b.covers(r) {
			file := slices.Min(slices.Collect(maps.Keys(before.Undo)))
			return nil, fmt.Errorf("%w: %s, and the cover tool reads no overlay", ErrSourceChanged, file)
		}
		binaries, buildErr := b.runOnce(ctx, dir, r, before.Undo)
		after, err := b.Project.Edits(r.suites)
		if err != nil {
			return nil, err
		}
		if after.Same(before) {
			return binaries, buildErr
		}
		before = after
	}
	return nil, fmt.Errorf("%w, in each of %d builds", ErrSourceChanged, maxBuilds)
}

// runOnce runs 'go test -c' once. Undo holds the loaded text of the files that have changed; see [project.Edits].
func (b *Builder) runOnce(ctx context.Context, dir string, r request, undo map[string][]byte) (map[*project.Suite]string, error) {
	g, stage := b.Project.Go, r.stage
	stage.Files = maps.Clone(undo)
	maps.Copy(stage.Files, b.files)
	maps.Copy(stage.Files, r.stage.Files)
	staged, err := stage.Write(g, b.Self, dir)
	if err != nil {
		return nil, err
	}
	toolexec := g.Flags.Toolexec
	if len(r.instructions) > 0 {
		toolexec = gocmd.Quote(append([]string{b.Self, wrapflag.Option}, r.wrapperFlags...)...)
	}
	// Like go test with a binary that it runs itself, this leaves out debug information, unless the user's -ldflags say otherwise.
	args := []string{"test", "-c", "-o", dir + string(filepath.Separator), "-vet=off", "-json=false", "-a=false", "-work=false", "-ldflags=-s -w"}
	args = slices.Concat(args, g.Flags.Build, r.flags, []string{staged.Flag, "-toolexec=" + toolexec}, b.gcflags(r))
	binaries := map[*project.Suite]string{}
	for _, suite := range r.suites {
		args = append(args, suite.Path)
		binaries[suite] = filepath.Join(dir, b.binaryName(suite))
	}
	_, err = g.Run(ctx, slices.Concat(r.env, staged.Env), args...)
	return binaries, err
}

// covers reports whether the go command may run the cover tool for a request.
func (b *Builder) covers(r request) bool {
	flags := gocmd.Flags{Build: slices.Concat(b.Project.Go.Flags.Build, r.flags)}
	return flags.Has("cover") || flags.Has("covermode") || flags.Has("coverpkg")
}

// gcflags returns the -gcflags flags of a request. The go command does not combine them: a package gets only the last value
// that matches it. So the value that gives a package its instruction must repeat the user's own flags for that package.
//
// The user's flags are also repeated for each package that the user's patterns name. A value without a pattern, such as
// -gcflags=-N, applies only to the packages on the command line, and this command line lists only the suites of one request.
func (b *Builder) gcflags(r request) (flags []string) {
	values := r.gc
	if values == nil {
		values = b.Project.Go.Flags.GC
	}
	for _, value := range values {
		flags = append(flags, "-gcflags="+value)
	}
	linked := map[string]*project.Package{}
	for _, suite := range r.suites {
		maps.Copy(linked, suite.Links)
		linked[suite.Path] = suite.Package
	}
	for _, path := range slices.Sorted(maps.Keys(linked)) {
		own := b.Project.MatchGCFlags(values, linked[path])
		if instruction, ok := r.instructions[path]; ok {
			flags = append(flags, "-gcflags="+path+"="+own+" "+instruction.Flag())
		} else if own != "" && linked[path].Named {
			flags = append(flags, "-gcflags="+path+"="+own)
		}
	}
	return flags
}

// binaryName returns the name that go test gives a suite's binary. As in DefaultExecName in cmd/go/internal/load,
// a major version at the end of the import path does not count.
func (b *Builder) binaryName(suite *project.Suite) string {
	elements := strings.Split(suite.Path, "/")
	name := elements[len(elements)-1]
	if len(elements) > 1 && isMajorVersion(name) {
		name = elements[len(elements)-2]
	}
	if b.Project.Go.Env["GOOS"] == "windows" {
		return name + ".test.exe"
	}
	return name + ".test"
}

// isMajorVersion reports whether an element of an import path is v2, v3 or the like.
func isMajorVersion(element string) bool {
	digits, ok := strings.CutPrefix(element, "v")
	return ok && digits != "" && digits != "1" && digits[0] != '0' && strings.Trim(digits, "0123456789") == ""
}

func isGoFailure(err error) bool {
	_, ok := errors.AsType[*gocmd.Failure](err)
	return ok
}
