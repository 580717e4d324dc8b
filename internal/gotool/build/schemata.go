package build

import (
	"context"
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
)

// maxBatch is the most suites that one go command builds. It keeps the command line short.
const maxBatch = 64

// Schemata builds suites with mutants compiled in, and returns each suite's binary. Wanted says which mutants each package
// gets, by import path; Schemata fills in the Build and Track fields of those instructions. A suite that builds only without
// schemata is missing from the result.
//
// It may be called several times, also concurrently, for a few suites each. Calls that want the same mutants compile each
// package with the same flags, and so share their work through the build cache.
func (b *Builder) Schemata(ctx context.Context, suites []*project.Suite, wanted map[string]wrapflag.Instruction) (map[*project.Suite]string, error) {
	instructions := b.instructions(wanted)
	binaries := map[*project.Suite]string{}
	for batches := b.Batches(suites); len(batches) > 0; batches = batches[1:] {
		batch := batches[0]
		built, err := b.runAndKeep(ctx, request{suites: batch, instructions: instructions})
		switch {
		case err == nil:
			maps.Copy(binaries, built)
		case !isGoFailure(err):
			return nil, err
		case len(batch) > 1:
			// The go command fails as a whole. Building each half of the batch again narrows the failure down to single suites.
			batches = slices.AppendSeq(batches, slices.Chunk(batch, (len(batch)+1)/2))
		default:
			// If the plain build fails too, the user's code is broken. If not, the schemata are at fault, and the suite is left
			// out.
			if _, err := b.Plain(ctx, batch[0]); err != nil {
				return nil, err
			}
		}
	}
	return binaries, nil
}

// instructions returns the wanted instructions, completed, and adds one for each other package that has tests. The wrapper puts
// the harness into the main package that go test generates, and that package is compiled with the flags of the package under
// test. A package gets its instruction even if this call does not build its suite, so that all calls compile it with the same
// flags.
func (b *Builder) instructions(wanted map[string]wrapflag.Instruction) map[string]wrapflag.Instruction {
	instructions := map[string]wrapflag.Instruction{}
	for _, suite := range b.Project.Suites {
		instructions[suite.Path] = wrapflag.Instruction{Build: b.BuildID, Track: true}
	}
	for path, instruction := range wanted {
		instruction.Build, instruction.Track = b.BuildID, true
		instructions[path] = instruction
	}
	return instructions
}

// Tracked returns, sorted, the packages whose functions say when they run, in a suite's binary from [Builder.Schemata].
func (b *Builder) Tracked(suite *project.Suite, wanted map[string]wrapflag.Instruction) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.instructions(wanted))), func(path string) bool { return suite.Links[path] == nil })
}

// Batches divides suites into groups that one run of the go command can build. The go command refuses to write two binaries of
// the same name, so a/util and b/util, which both make util.test, go into different batches.
func (b *Builder) Batches(suites []*project.Suite) (batches [][]*project.Suite) {
	next := map[string]int{} // for each binary's name, the first batch that may take another binary of that name
	for _, suite := range suites {
		name := b.binaryName(suite)
		i := next[name]
		for i < len(batches) && len(batches[i]) == maxBatch {
			i++
		}
		if i == len(batches) {
			batches = append(batches, nil)
		}
		batches[i] = append(batches[i], suite)
		next[name] = i + 1
	}
	return batches
}
