package build

import (
	"context"
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
)

// maxBatch keeps the go command's line short.
const maxBatch = 64

// Schemata builds suites with mutants compiled in. Wanted says which, by import path; their Build and Track are set here.
// A suite that builds only without schemata is missing from the result.
//
// It may be called several times, also concurrently, for a few suites each. Calls that want the same mutants
// compile each package with the same flags, and so share their work through the build cache.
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
			// Halving finds the suites that are at fault.
			batches = slices.AppendSeq(batches, slices.Chunk(batch, (len(batch)+1)/2))
		default:
			if _, err := b.Plain(ctx, batch[0]); err != nil {
				return nil, err
			}
		}
	}
	return binaries, nil
}

// instructions completes the wanted ones. A test main takes the flags of the package that it tests, so every package
// with tests needs an instruction, and has it whether or not this call builds its suite.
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

// Batches divides suites into groups that one run of the go command can build. It refuses to write
// two binaries of the same name.
func (b *Builder) Batches(suites []*project.Suite) (batches [][]*project.Suite) {
	next := map[string]int{} // for each name, the first batch that does not hold it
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
