package engine

import (
	"maps"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
)

// A suite is what the engine knows of one test binary, for as long as the code stays the same.
type suite struct {
	judge.Suite
	holds   instructions // what the profile covers
	pending int          // the mutants that it judges in the current pass, less those whose earlier verdict is likely to stand
	// earlier is what was learnt of the same tests in a binary that held other mutants.
	earlier *judge.Experience
}

// A binary is a suite built with schemata.
type binary struct {
	path  string
	code  string // a hash of all that went into it but the instructions
	holds instructions
}

// instructions say which mutants the wrapper compiles into each package, by import path.
type instructions map[string]wrapflag.Instruction

// instructions returns those for some mutants. It asks for only the mutants at hand where a narrow query has few,
// which builds nearly as fast as plain code.
func (p *pass) instructions(pending map[string][]*result.Mutant) instructions {
	const few = 100
	wanted := instructions{}
	if p.method == judge.ByRebuild {
		return wanted
	}
	for path, mutants := range pending {
		instruction := wrapflag.Instruction{Operators: p.options.operators()}
		if p.isNarrow && len(mutants) <= few {
			for _, m := range mutants {
				instruction.Only += m.ID[wire.PackageHashLen:]
			}
		}
		wanted[path] = instruction
	}
	return wanted
}

// within returns the instructions for the packages that a suite links.
func (all instructions) within(s *project.Suite) instructions {
	linked := maps.Clone(all)
	maps.DeleteFunc(linked, func(path string, _ wrapflag.Instruction) bool { return s.Links[path] == nil })
	return linked
}

// cover reports whether a binary that was built by these instructions holds all that the wanted ones ask for.
func (have instructions) cover(wanted instructions) bool {
	for path, want := range wanted {
		if have[path] != want && have[path] != (wrapflag.Instruction{Operators: want.Operators}) {
			return false
		}
	}
	return true
}

// suiteFor returns what is known of a suite, if its binary holds the wanted mutants, and otherwise starts anew.
func (p *pass) suiteFor(s *project.Suite, wanted instructions) *suite {
	known, wanted := p.code.suites[s], wanted.within(s)
	if known != nil && known.holds.cover(wanted) {
		return known
	}
	fresh := &suite{Suite: judge.Suite{Suite: s}, holds: wanted}
	if known != nil && known.isProbed() {
		fresh.earlier = new(known.Trust.Experience())
	}
	p.code.suites[s] = fresh
	return fresh
}

func (s *suite) isProbed() bool { return s.Profile != nil && !s.Profile.Partial }

func projectSuites(suites []*suite) []*project.Suite {
	plain := make([]*project.Suite, len(suites))
	for i, s := range suites {
		plain[i] = s.Suite.Suite
	}
	return plain
}
