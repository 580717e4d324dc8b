package build

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/gomut/gomut/internal/gotool/project"
)

// Edited builds a suite without schemata, with the given texts in place of the user's files. Its results and errors are like
// those of [Builder.Patch].
func (b *Builder) Edited(ctx context.Context, suite *project.Suite, files map[string][]byte) (binary string, remove func(), err error) {
	r := request{suites: []*project.Suite{suite}, stage: Stage{Files: files, Discard: true}}
	if b.covers(r) {
		return "", nil, fmt.Errorf("%w: the cover tool reads no overlay; leave out -cover", ErrCannotPatch)
	}
	return b.inOwnDir(func(dir string) (string, error) {
		binaries, err := b.run(ctx, dir, r)
		return binaries[suite], err
	})
}

// Compile compiles some packages without their tests, and keeps nothing. If they do not compile, the error is a [gocmd.Failure].
func (b *Builder) Compile(ctx context.Context, dirs []string) error {
	return b.runTool(ctx, "build", slices.Concat([]string{"-o", os.DevNull}, dirs))
}
