package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/gotool/buildcache"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// ErrCannotPatch is the error for a file that neither an overlay nor the wrapper can replace.
var ErrCannotPatch = errors.New("the go command cannot replace a file of a cgo package in the module cache; copy the module and run gomut there")

// Patched builds a suite with a patch and no schemata, calls use with the binary, and then removes all that it built.
// If the patch does not compile, the error is a [gocmd.Failure].
func (b *Builder) Patched(ctx context.Context, suite *project.Suite, patch project.Patch, use func(binary string) error) error {
	dir, err := os.MkdirTemp(b.Dir, "patch")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	replacement := filepath.Join(dir, filepath.Base(patch.File))
	if err := os.WriteFile(replacement, patch.Text, 0o666); err != nil {
		return err
	}
	env := b.Project.Go.Env
	o := order{suites: []*project.Suite{suite}}
	if env["GOCACHEPROG"] == "" {
		o.env = []string{"GOCACHEPROG=" + buildcache.Program(b.Self, env["GOCACHE"], dir)}
	}
	switch {
	case !fspath.Within(patch.File, env["GOMODCACHE"]):
		o.overlay = gocmd.Overlay{patch.File: replacement}
	case b.Project.UsesCgo(patch.Package):
		return ErrCannotPatch
	default: // the go command refuses overlays there
		id := strconv.FormatUint(xxhash.Sum64(patch.Text), 36)
		o.marks = map[string]wrapflag.Instruction{patch.Package.Path: {Build: id, PatchFrom: patch.File, PatchTo: replacement}}
	}
	binaries, err := b.run(ctx, dir, o)
	if err != nil {
		return err
	}
	return use(binaries[suite])
}
