package engine

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// trialTaking returns a trial with the given wall time, of a suite that uses a processor all the time.
func trialTaking(wall time.Duration) judge.Trial {
	profile := &probe.Profile{}
	profile.Whole.Wall, profile.Peak.CPU = time.Second, time.Second
	return judge.Trial{Suite: &judge.Suite{Profile: profile}, Purpose: judge.Confirming, Expected: wall}
}

func TestPriorityOfEachKindOfAction(t *testing.T) {
	first, second := &job{rank: 0}, &job{rank: 1}
	taking := func(wall time.Duration, j *job) schedule.Priority { return priorityOfTrial(trialTaking(wall), j) }
	slow := func(t judge.Trial) schedule.Priority {
		t.Suite, t.Expected = trialTaking(0).Suite, time.Minute
		return priorityOfTrial(t, first)
	}
	rebuilt := trial.Request{Patch: map[string][]byte{}}

	// Each row goes before the next. The actions within a row tie.
	order := []map[string]schedule.Priority{
		{"bookkeeping": priorityOfBookkeeping()},
		{
			"a rebuilt mutant's trial":      slow(judge.Trial{Purpose: judge.Confirming, Request: rebuilt}),
			"a check with a lease":          slow(judge.Trial{Purpose: judge.Unmutated, Access: probe.Shared}),
			"a repeated failure with lease": slow(judge.Trial{Purpose: judge.Confirming, Again: true, Access: probe.Exclusive}),
		},
		{"a probe": priorityOfProbe(probe.Task{}), "the first build": priorityOfBuild(0), "listing subtests": priorityOfSubtestListing()},
		{"the second build": priorityOfBuild(1)},
		{
			"a trial of 1 ms":   taking(time.Millisecond, first),
			"a trial of 250 ms": taking(250*time.Millisecond, first),
			"a first decision":  priorityOfDecision(first, initialClass),
			"a comparison":      priorityOfComparison(),
		},
		{
			"the second mutant's trial of 1 ms":  taking(time.Millisecond, second),
			"the second mutant's first decision": priorityOfDecision(second, initialClass),
		},
		{"a trial of 251 ms": taking(251*time.Millisecond, first), "a trial of 1 s": taking(time.Second, first), "a rebuild": priorityOfRebuild(first)},
		{"the second mutant's rebuild": priorityOfRebuild(second)},
		{"a trial of 1.001 s": taking(1001*time.Millisecond, first), "a trial of 4 s": taking(4*time.Second, first)},
		{
			"a trial of a minute":            taking(time.Minute, first),
			"the decision before it":         priorityOfDecision(first, classOf(trialTaking(time.Minute))),
			"one with a lease":               slow(judge.Trial{Purpose: judge.Confirming, Access: probe.Shared}),
			"a check without a lease":        slow(judge.Trial{Purpose: judge.Unmutated}),
			"a repeated failure without one": slow(judge.Trial{Purpose: judge.Confirming, Again: true}),
		},
		{"a trial of a day": taking(24*time.Hour, first)},
		{"an optional probe": priorityOfProbe(probe.Task{Optional: true})},
	}
	for i, row := range order {
		for k := i; k < len(order); k++ {
			for name, a := range row {
				for otherName, b := range order[k] {
					if got, want := cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Rank, b.Rank)), cmp.Compare(i, k); got != want {
						t.Errorf("%s %v compares with %s %v as %d, want %d", name, a, otherName, b, got, want)
					}
				}
			}
		}
	}
}

func TestPriorityOfMutantsGoesByTheEndOfTheID(t *testing.T) {
	// The two packages alternate, and the order is neither that of the whole IDs nor its reverse.
	want := []string{"bbbbbbbb-zzzzzaaaaaa", "aaaaaaaa-yyyyyaaaaab", "bbbbbbbb-aaaaabaaaaa", "aaaaaaaa-aaaaacaaaaa"}
	var jobs []*job
	for _, id := range slices.Sorted(slices.Values(want)) {
		jobs = append(jobs, &job{Case: judge.Case{Mutant: &result.Mutant{ID: id}}})
	}
	rankJobs(jobs)
	for i, j := range jobs {
		if j.Mutant.ID != want[i] || j.rank != i {
			t.Errorf("job %d is %s with rank %d, want %s", i, j.Mutant.ID, j.rank, want[i])
		}
	}
}

func TestPriorityOfSuitesGoesByTheirOwnMutants(t *testing.T) {
	var suites []*suite
	for _, path := range []string{"none", "few", "many", "asfew"} {
		suites = append(suites, &suite{Suite: judge.Suite{Suite: &project.Suite{Package: &project.Package{Path: path}}}})
	}
	sortSuites(suites, map[string][]*result.Mutant{"few": {nil}, "many": {nil, nil}, "asfew": {nil}})
	for i, want := range []string{"many", "few", "asfew", "none"} {
		if got := suites[i].Path; got != want {
			t.Errorf("suite %d is %s, want %s", i, got, want)
		}
	}
}
