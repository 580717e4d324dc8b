package build

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/project"
)

// Vet runs go vet on a package and its tests. If that has complaints, the error is a [gocmd.Failure].
func (b *Builder) Vet(ctx context.Context, pkg *project.Package) error {
	return b.runTool(ctx, "vet", []string{pkg.Path})
}

// runTool runs a command of go, other than test, on the Builder's files.
func (b *Builder) runTool(ctx context.Context, command string, args []string) error {
	dir, err := os.MkdirTemp(b.Dir, command)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	g := b.Project.Go
	staged, err := Stage{Files: b.files}.Write(g, b.Self, dir)
	if err != nil {
		return err
	}
	// Go vet knows nothing of coverage, and the cover tool reads no overlay.
	flags := slices.DeleteFunc(slices.Clone(g.Flags.Build), func(flag string) bool { return strings.HasPrefix(flag, "-cover") })
	_, err = g.Run(ctx, staged.Env, slices.Concat([]string{command}, flags, []string{staged.Flag, "-json=false"}, args)...)
	return err
}
