package build

import (
	"context"
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
)

// maxRound keeps the go command's line short.
const maxRound = 64

// Schemata builds suites with mutants compiled in. Wanted says which, by import path; their Build is set here.
// A suite that only builds plain is missing from the result.
func (b *Builder) Schemata(ctx context.Context, suites []*project.Suite, wanted map[string]wrapflag.Instruction) (map[*project.Suite]string, error) {
	marks := map[string]wrapflag.Instruction{}
	for _, suite := range suites {
		marks[suite.Path] = wrapflag.Instruction{Build: b.BuildID}
	}
	for path, m := range wanted {
		m.Build = b.BuildID
		marks[path] = m
	}
	binaries := map[*project.Suite]string{}
	for rounds := b.rounds(suites); len(rounds) > 0; rounds = rounds[1:] {
		round := rounds[0]
		built, err := b.keep(ctx, order{suites: round, marks: marks})
		switch {
		case err == nil:
			maps.Copy(binaries, built)
		case !isGoFailure(err):
			return nil, err
		case len(round) > 1:
			rounds = slices.AppendSeq(rounds, slices.Chunk(round, (len(round)+1)/2))
		default:
			if _, err := b.Plain(ctx, round[0]); err != nil {
				return nil, err
			}
		}
	}
	return binaries, nil
}

// rounds groups suites so that no two binaries in a group have the same name, which go test refuses.
func (b *Builder) rounds(suites []*project.Suite) (rounds [][]*project.Suite) {
	next := map[string]int{}
	for _, suite := range suites {
		name := b.binaryName(suite)
		i := next[name]
		for i < len(rounds) && len(rounds[i]) == maxRound {
			i++
		}
		if i == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[i], next[name] = append(rounds[i], suite), i+1
	}
	return rounds
}
