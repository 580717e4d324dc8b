// Package build compiles test binaries: with schemata, plain, or with one patch.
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

// A Builder builds the suites of a project. It is safe for concurrent use.
type Builder struct {
	Project *project.Project
	Self    string // gomut's executable, which serves as the wrapper and as the cache
	BuildID string // see [wrapflag.ThisBuild]
	Dir     string // holds the binaries; the caller removes it
}

// An order is one run of 'go test -c'.
type order struct {
	suites  []*project.Suite
	marks   map[string]wrapflag.Instruction // by import path; with any, gomut is the -toolexec program
	overlay gocmd.Overlay                   // on top of the user's
	env     []string
	flags   []string
}

// run builds into dir, and returns each suite's binary. A compile error is a [gocmd.Failure].
func (b *Builder) run(ctx context.Context, dir string, o order) (map[*project.Suite]string, error) {
	g := b.Project.Go
	overlay := gocmd.Overlay{}
	maps.Copy(overlay, g.Flags.Overlay)
	maps.Copy(overlay, o.overlay)
	overlayFlag, err := overlay.Flag(dir)
	if err != nil {
		return nil, err
	}
	toolexec := g.Flags.Toolexec
	if len(o.marks) > 0 {
		toolexec = gocmd.Quote(b.Self, wrapflag.Option)
	}
	// As go test does for a binary that it runs, leave out debug information, unless the user has other wishes.
	args := []string{"test", "-c", "-o", dir + string(filepath.Separator), "-vet=off", "-json=false", "-a=false", "-work=false", "-ldflags=-s -w"}
	args = slices.Concat(args, g.Flags.Build, o.flags, []string{overlayFlag, "-toolexec=" + toolexec}, b.gcflags(o))
	binaries := map[*project.Suite]string{}
	for _, suite := range o.suites {
		args = append(args, suite.Path)
		binaries[suite] = filepath.Join(dir, b.binaryName(suite))
	}
	_, err = g.Run(ctx, append([]string{"GOTMPDIR=" + dir}, o.env...), args...)
	return binaries, err
}

// gcflags spells out each marked or named package's flags, since the last -gcflags that matches
// replaces all others, and one without a pattern would only reach the packages of this order.
func (b *Builder) gcflags(o order) (flags []string) {
	for _, value := range b.Project.Go.Flags.GC {
		flags = append(flags, "-gcflags="+value)
	}
	linked := map[string]*project.Package{}
	for _, suite := range o.suites {
		maps.Copy(linked, suite.Links)
		linked[suite.Path] = suite.Package
	}
	for _, path := range slices.Sorted(maps.Keys(linked)) {
		own := b.Project.GCFlags(linked[path])
		if m, ok := o.marks[path]; ok {
			flags = append(flags, "-gcflags="+path+"="+own+" "+m.Flag())
		} else if own != "" && linked[path].Named {
			flags = append(flags, "-gcflags="+path+"="+own)
		}
	}
	return flags
}

// binaryName follows DefaultExecName in cmd/go/internal/load: a major version is not a name.
func (b *Builder) binaryName(suite *project.Suite) string {
	elements := strings.Split(suite.Path, "/")
	name := elements[len(elements)-1]
	if digits, ok := strings.CutPrefix(name, "v"); ok && len(elements) > 1 && digits != "" && digits != "1" &&
		digits[0] != '0' && strings.Trim(digits, "0123456789") == "" {
		name = elements[len(elements)-2]
	}
	if b.Project.Go.Env["GOOS"] == "windows" {
		return name + ".test.exe"
	}
	return name + ".test"
}

// keep is run for binaries that last as long as the Builder.
func (b *Builder) keep(ctx context.Context, o order) (map[*project.Suite]string, error) {
	dir, err := os.MkdirTemp(b.Dir, "bin")
	if err != nil {
		return nil, fmt.Errorf("making room for test binaries: %w", err)
	}
	return b.run(ctx, dir, o)
}

// Plain builds a suite as go test would.
func (b *Builder) Plain(ctx context.Context, suite *project.Suite) (string, error) {
	binaries, err := b.keep(ctx, order{suites: []*project.Suite{suite}})
	if isGoFailure(err) {
		err = project.DoesNotBuild(err)
	}
	return binaries[suite], err
}

// Covered builds a suite plain, with statement counters in the given packages.
func (b *Builder) Covered(ctx context.Context, suite *project.Suite, packages []string) (string, error) {
	binaries, err := b.keep(ctx, order{suites: []*project.Suite{suite}, flags: []string{"-coverpkg=" + strings.Join(packages, ",")}})
	return binaries[suite], err
}

func isGoFailure(err error) bool {
	_, ok := errors.AsType[*gocmd.Failure](err)
	return ok
}
