package build

import (
	"context"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/project"
)

// A Setup is a way to build, on top of the user's flags.
type Setup struct {
	Env     []string // for the go command
	GCFlags string   // a value of -gcflags
	Cache   string   // a build cache to use in place of the user's
}

// GC returns all the values of -gcflags for a suite: the user's, and then the setup's. If the setup's value has no package
// pattern, it applies to the suite's package, in addition to the user's flags for that package.
func (s Setup) GC(p *project.Project, suite *project.Suite) []string {
	value := s.GCFlags
	if value == "" {
		return p.Go.Flags.GC
	}
	if strings.HasPrefix(value, "-") {
		value = suite.Path + "=" + strings.TrimSpace(p.GCFlags(suite.Package)+" "+value)
	}
	return append(slices.Clone(p.Go.Flags.GC), value)
}

// Variant builds a suite into dir without schemata, and returns the binary. Files holds texts that replace or add to the user's
// files, by absolute path. If there are any, the build adds nothing to the build cache, since such code is rarely built again.
// If the build fails, the error is a [gocmd.Failure].
func (b *Builder) Variant(ctx context.Context, dir string, suite *project.Suite, setup Setup, files map[string][]byte) (string, error) {
	binaries, err := b.run(ctx, dir, request{
		suites: []*project.Suite{suite},
		stage:  Stage{Files: files, Cache: setup.Cache, Discard: len(files) > 0},
		gc:     setup.GC(b.Project, suite),
		env:    setup.Env,
	})
	return binaries[suite], err
}
