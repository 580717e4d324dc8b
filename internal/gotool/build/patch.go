package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// ErrCannotPatch is wrapped by the error for a patch that cannot be brought into a binary.
var ErrCannotPatch = errors.New("the mutant cannot be built in")

// Patch builds a suite with a patch and no schemata. The caller must call remove when it is done with the binary. If the patch
// does not compile, the error is a [gocmd.Failure].
//
// If the suite links the patched package, Patch checks that the binary holds the patch. Without that check, a build tool that
// ignored the overlay would compile the original code, and every mutant would seem to survive.
func (b *Builder) Patch(ctx context.Context, suite *project.Suite, patch project.Patch) (binary string, remove func(), err error) {
	return b.inOwnDir(func(dir string) (string, error) { return b.buildPatch(ctx, dir, suite, patch) })
}

// inOwnDir calls build with a new directory, and returns the binary and a function that removes the directory.
func (b *Builder) inOwnDir(build func(dir string) (string, error)) (binary string, remove func(), err error) {
	dir, err := os.MkdirTemp(b.Dir, "patch")
	if err != nil {
		return "", nil, fmt.Errorf("making room for a test binary: %w", err)
	}
	remove = func() { _ = os.RemoveAll(dir) } // If this fails, the files are removed with the Builder's directory.
	binary, err = build(dir)
	if err != nil {
		remove()
		return "", nil, err
	}
	return binary, remove, nil
}

func (b *Builder) buildPatch(ctx context.Context, dir string, suite *project.Suite, patch project.Patch) (string, error) {
	label := fmt.Sprintf("gomut-patch-%016x", xxhash.Sum64(patch.Text))
	text := withLabel(patch.Text, label)
	r := request{suites: []*project.Suite{suite}, stage: Stage{Discard: true}}

	// The go command refuses an overlay in the module cache, and its cover tool reads the disk whatever the overlay
	// says. In both cases the wrapper swaps the file in the tool's arguments.
	inModuleCache := fspath.Within(patch.File, b.Project.Go.Env["GOMODCACHE"])
	if inModuleCache && b.Project.UsesCgo(patch.Package) {
		return "", fmt.Errorf("%w: the go command cannot replace a file of a cgo package in the module cache; copy the module and run gomut there", ErrCannotPatch)
	}
	if !inModuleCache {
		r.stage.Files = map[string][]byte{patch.File: text}
	}
	if inModuleCache || b.covers(r) {
		instruction := wrapflag.Instruction{Build: label, PatchFrom: patch.File, PatchTo: filepath.Join(dir, filepath.Base(patch.File))}
		if err := os.WriteFile(instruction.PatchTo, text, 0o666); err != nil {
			return "", err
		}
		r.instructions = map[string]wrapflag.Instruction{patch.Package.Path: instruction}
		r.wrapperFlags = []string{instruction.Flag()}
	}

	binaries, err := b.run(ctx, dir, r)
	if err != nil || suite.Links[patch.Package.Path] == nil {
		return binaries[suite], err
	}
	code, err := os.ReadFile(binaries[suite])
	if err != nil {
		return "", err
	}
	if !bytes.Contains(code, []byte(`"`+label)) {
		return "", fmt.Errorf("%w: the go command built the tests of %s without the changed %s; please report this, with your build flags",
			ErrCannotPatch, suite.Path, filepath.Base(patch.File))
	}
	return binaries[suite], nil
}

// withLabel appends code to a file that does nothing but put a string into any binary that the file is compiled into:
//
//	func init() { for range "\"gomut-patch-0123456789abcdef" {} }
//
// The linker keeps every init function, and this code uses no name that the package could have declared for itself. A binary
// also records its build flags, which may hold the label. The leading quotation mark keeps a search from matching there.
func withLabel(text []byte, label string) []byte {
	return fmt.Appendf(slices.Clip(text), "\nfunc init() { for range %q {} }\n", `"`+label)
}
