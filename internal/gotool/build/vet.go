package build

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/project"
)

// Vet runs go vet on a package and its tests. If vet finds a problem, the error is a [gocmd.Failure].
func (b *Builder) Vet(ctx context.Context, pkg *project.Package) error {
	return b.runTool(ctx, "vet", []string{pkg.Path})
}

// runTool runs 'go build' or 'go vet' with the user's build flags, and with the files that were given to [Builder.With].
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
