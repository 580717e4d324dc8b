package judge

import "github.com/gomut/gomut/internal/probe"

// rebuildReason says why a mutant must be rebuilt before it can be called a survivor of a suite, or returns "" if its schema is
// enough.
func rebuildReason(s *Suite, c *Case) string {
	p := s.Profile
	switch {
	case p.Links(c.Mutant) && !p.Holds(c.Mutant):
		return "it has no schema in the tests of " + s.Path
	case p.Links(c.Mutant) && len(p.Excluded.Tests(probe.Sensitive)) > 0 && !p.Sites[c.Mutant.ID].NotRunBySensitive:
		return "a test of " + s.Path + " passes only without schemata"
	case p.RunsGo && c.InProgram:
		return "the tests of " + s.Path + " run the go command, and may build a program that holds it"
	}
	return ""
}

func (r *rules) tryPatchIfNeeded(s *Suite) Step {
	if rebuildReason(s, r.Case) == "" {
		return nil
	}
	return r.tryPatch(s)
}

// rebuilt returns the suite without schemata, and the mutant's build of it. If either is missing, first is the step that gets it,
// and if the build has failed, first is the verdict that follows.
func (r *rules) rebuilt(s *Suite) (plain *Suite, build Build, first Step) {
	plain = s
	if s.Profile.Schemata {
		plain = s.Plain
	}
	build, isBuilt := r.Builds[s]
	switch {
	case plain == nil:
		first = NeedPlain{s}
	case !isBuilt:
		first = NeedBuild{s}
	case build.Binary == "":
		first = Decision{Verdict: build.Failure}
	}
	return plain, build, first
}

// tryPatch builds the suite with the mutant's patch, and runs all of it.
func (r *rules) tryPatch(s *Suite) Step {
	plain, build, first := r.rebuilt(s)
	if first != nil {
		return first
	}
	a := attempt{suite: plain, purpose: WholeSuite, build: &build}
	step, _ := r.try(a)
	if decision, ok := step.(Decision); ok && decision.Killer != nil {
		decision.Killer = s
		return decision
	}
	if step == nil {
		step = undecidedIfConfined(plain) // A plain build leaves no marks, so a confined test may reach any mutant.
	}
	if step == nil {
		step = r.tryFlaky(a)
	}
	return step
}
