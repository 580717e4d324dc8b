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
	contents // what its binary and its profile cover
	// binary is the path of its build with schemata, or is empty while there is none. builtBy holds the instructions for that build,
	// which include those for packages that it does not link.
	binary  string
	builtBy instructions
	pending int // the mutants that it judges in the current pass, less those whose earlier verdict is likely to stand
	// experience is what was learnt of the same tests in a binary that held other mutants, or nil.
	experience *judge.Experience
}

// A binary is a suite built with schemata.
type binary struct {
	path string
	code string // a hash of all that went into it but the instructions
	contents
}

// The contents of a binary are what the wrapper has put into it.
type contents struct {
	Holds instructions
	// Tracked lists the packages whose functions say when they run. The binary numbers those functions in one sequence, so a
	// profile fits only a binary with the very same list.
	Tracked []string
}

// instructions say which mutants the wrapper compiles into each package, by import path.
type instructions map[string]wrapflag.Instruction

// instructions returns the instructions for building the pending mutants. A package normally gets all its mutants. If the query
// is narrow and wants only a few from a package, just those are compiled in, which is nearly as fast as a plain build.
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

// suiteFor returns what the engine knows of a suite, if its binary holds the wanted mutants. Otherwise it returns a new record,
// to be built and probed, which keeps only the experience of the old one.
func (p *pass) suiteFor(s *project.Suite, wanted instructions) *suite {
	known, wanted := p.code.suites[s], wanted.within(s)
	if known != nil && known.Holds.cover(wanted) {
		return known
	}
	fresh := &suite{Suite: judge.Suite{Suite: s}, contents: contents{Holds: wanted}}
	if known != nil && known.isProbed() {
		fresh.experience = new(known.Trust.Experience())
	}
	p.code.suites[s] = fresh
	return fresh
}

func (s *suite) isProbed() bool { return s.Profile != nil && !s.Profile.Partial }

func projectSuites(suites []*suite) []*project.Suite {
	unwrapped := make([]*project.Suite, len(suites))
	for i, s := range suites {
		unwrapped[i] = s.Suite.Suite
	}
	return unwrapped
}
