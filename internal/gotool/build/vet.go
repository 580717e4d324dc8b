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
	dir, err := os.MkdirTemp(b.Dir, "vet")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	g := b.Project.Go
	staged, err := Stage{Files: b.files}.Write(g, b.Self, dir)
	if err != nil {
		return err
	}
	// Unlike go test, go vet knows nothing of coverage.
	flags := slices.DeleteFunc(slices.Clone(g.Flags.Build), func(flag string) bool { return strings.HasPrefix(flag, "-cover") })
	_, err = g.Run(ctx, staged.Env, slices.Concat([]string{"vet"}, flags, []string{staged.Flag, "-json=false", pkg.Path})...)
	return err
}
