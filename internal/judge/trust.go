package judge

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// Trust tracks how far the tests of one suite can be taken at their word. It starts from the profile, and learns from
// every later unmutated run. Its owner must not call its methods while [Next] runs.
type Trust struct {
	profile *probe.Profile
	indexOf map[string]int // of each test in the profile
	tiny    probe.Plan     // tests so cheap that they are checked together
	before  [][]int32      // see forerunners
	isAlone bool           // only one trial at a time can touch shared state, so a failure is no clash

	excluded probe.Exclusions
	access   probe.Access
	erratic  bool
	epoch    int // counts the changes to the three fields above

	passes      map[string]int // unmutated, by test; those of the whole suite have the empty name
	plans       map[planKey]planResult
	repeated    map[string]time.Duration // by test, the effort spent on repeating mutants that it failed
	piecemeal   time.Duration            // all the effort spent on trusting tests one by one
	lapses      map[string]int           // by test, its failures that did not recur
	lostPorts   map[string]int           // by mutant and plan, the trials that were refused a port
	erraticRuns int                      // the checks since the last pass that failed outside the tests
	inputs      trial.Inputs
	notices     []result.Notice
}

type planKey string

func keyOf(plan probe.Plan) planKey { return planKey(strings.Join(plan, "\n")) }

// A planResult is what a plan does unmutated.
type planResult struct {
	passes    bool
	longest   time.Duration
	paths     probe.Paths
	leftovers trial.Leftovers // unknown unless the first check asked for them
}

// NewTrust returns the trust that a profile warrants. Workers is how many trials may touch shared state at once.
func NewTrust(p *probe.Profile, workers int) *Trust {
	t := &Trust{
		profile: p, indexOf: map[string]int{}, tiny: tinyTests(p), before: forerunners(p), isAlone: workers == 1,
		excluded: probe.Exclusions{}, access: p.Access, erratic: p.Erratic,
		passes: map[string]int{"": p.Passes}, plans: map[planKey]planResult{}, repeated: map[string]time.Duration{}, lapses: map[string]int{},
		lostPorts: map[string]int{},
		inputs:    trial.Inputs{}, notices: slices.Clone(p.Notices),
	}
	for i, test := range p.Tests {
		t.indexOf[test.Name] = i
	}
	for _, input := range p.Inputs {
		t.inputs.Add(input.Kind, input.Name)
	}
	maps.Copy(t.excluded, p.Excluded)
	// Trials may have begun on a partial profile, which knew of none of these. Their failures belong to an earlier epoch.
	if len(p.Excluded) > 0 || p.Erratic || p.Access != probe.Private {
		t.epoch++
	}
	// A test that proved flaky in the probe's repeats was still in the runs that passed, and the others may need it.
	if p.Passes > 0 && len(p.Excluded.Tests(probe.Flaky)) == 0 {
		t.plans[keyOf(nil)] = planResult{passes: true}
	}
	return t
}

// Experience is the part of a Trust that holds for any build of the same code, and so for later runs.
type Experience struct {
	Passes  map[string]int
	Flaky   []string
	Erratic bool
}

// Experience returns what has been learnt so far.
func (t *Trust) Experience() Experience {
	return Experience{maps.Clone(t.passes), t.excluded.Tests(probe.Flaky), t.erratic}
}

// ExperienceForPlain returns what holds for a build without schemata. Its whole suite may have more tests than this one,
// namely the sensitive ones, so the passes of the whole suite go to each test that took part.
func (t *Trust) ExperienceForPlain() *Experience {
	e := t.Experience()
	if len(t.excluded.Tests(probe.Sensitive)) > 0 {
		for test := range t.indexOf {
			e.Passes[test] += e.Passes[""]
		}
		delete(e.Passes, "")
	}
	return &e
}

// Adopt adds the experience of another build or run, and returns what the user must know of it.
func (t *Trust) Adopt(e Experience) (change Change) {
	for test, n := range e.Passes {
		t.passes[test] += n
	}
	if slices.ContainsFunc(e.Flaky, func(test string) bool { return t.excluded[test] == 0 }) {
		change = t.distrust(e.Flaky)
	}
	if e.Erratic && !t.erratic {
		erratic := t.distrust(nil)
		change = Change{append(change.Notices, erratic.Notices...), append(change.Distrusted, erratic.Distrusted...)}
	}
	return change
}

// Start returns what the probe has found wrong with the suite, as if it had just been learnt.
func (t *Trust) Start() Change {
	change := Change{Notices: t.notices, Distrusted: t.excluded.Tests(probe.Flaky)}
	if t.erratic {
		change.Distrusted = append(change.Distrusted, "")
	}
	return change
}

// Access returns how the suite's trials must now take turns.
func (t *Trust) Access() probe.Access { return t.access }

// Notices returns what the user must know of the suite.
func (t *Trust) Notices() []result.Notice { return t.notices }

// Setup returns the conditions under which the suite is now run.
func (t *Trust) Setup() probe.Setup {
	setup := t.profile.Setup
	setup.Excluded, setup.Access, setup.Erratic = maps.Clone(t.excluded), t.access, t.erratic
	return setup
}

// Evidence returns what the unmutated runs have read, and what the user must know of them. The caller must change neither.
func (t *Trust) Evidence() (trial.Inputs, []result.Notice) { return t.inputs, t.notices }

// passesOf returns how often a test has passed unmutated. For the empty name, that is the whole suite.
func (t *Trust) passesOf(test string) int {
	if test == "" {
		return t.passes[""]
	}
	return t.passes[""] + t.passes[test]
}

// A Change is a loss of trust.
type Change struct {
	Notices []result.Notice
	// Distrusted holds the tests whose kills no longer stand. The empty name stands for all that is not a test.
	Distrusted []string
}

// LearnFromCheck takes the outcome of a [Check].
func (t *Trust) LearnFromCheck(check Record) Change {
	outcome, key := check.Outcome, keyOf(check.Plan)
	maps.Copy(t.inputs, outcome.Inputs)
	known, isKnown := t.plans[key]
	switch {
	case outcome.Passed():
		t.countPass(check, known)
	case check.epoch != t.epoch:
	case lostItsPort(check):
		return t.noteLostPort(check)
	case t.mayBeClash(check):
		return t.becomeExclusive()
	case t.erratic && outcome.Culprit() == "" && t.erraticRuns < maxErratic:
		t.erraticRuns++
	case check.Plan != nil && (!isKnown || outcome.Culprit() == ""):
		t.plans[key] = planResult{} // Its tests may need others, which is no fault of theirs.
	default:
		return t.distrust(outcome.Failed)
	}
	return Change{}
}

func (t *Trust) countPass(check Record, known planResult) {
	if check.Plan == nil {
		t.passes[""]++
	} else if !check.Request.Trace {
		t.piecemeal += effort(t.profile, check.Outcome.Wall)
	}
	for _, test := range check.Plan {
		if !slices.Contains(check.Request.Skip, test) {
			t.passes[test]++
		}
	}
	if check.epoch != t.epoch {
		return
	}
	known.passes, known.longest = true, max(known.longest, check.Outcome.Wall)
	if check.Request.Trace {
		known.paths, known.leftovers = t.profile.ComparePaths(check.Outcome), check.Outcome.Leftovers
	}
	t.plans[keyOf(check.Plan)], t.erraticRuns = known, 0
}

// LearnFromTrial takes the outcome of a [Trial].
func (t *Trust) LearnFromTrial(record Record) Change {
	if lostItsPort(record) {
		return t.noteLostPort(record)
	}
	outcome := record.Outcome
	// A test that passes alone, or with more time, has not contradicted its failure.
	hasLapsed := record.Again && outcome.Passed() && record.Purpose != Confirming && !record.Prolonged
	if record.Again {
		t.repeated[record.Repeats] += effort(t.profile, outcome.Wall)
		t.piecemeal += effort(t.profile, outcome.Wall)
	}
	if hasLapsed {
		t.lapses[record.Repeats]++
	}
	isOdd := hasLapsed || !outcome.Passed() && (record.Purpose == Unmutated || outcome.Network.PortBusy)
	if isOdd && record.epoch == t.epoch && t.mayBeClash(record) {
		return t.becomeExclusive()
	}
	return Change{}
}

// mayBeClash reports whether another worker could be the cause of an odd outcome.
func (t *Trust) mayBeClash(record Record) bool {
	return record.Access == probe.Shared && !t.isAlone
}

// lostItsPort reports whether taking turns was not enough, because another trial's server outlived its test.
func lostItsPort(record Record) bool {
	return record.Access == probe.Private && len(record.Request.Turns) > 0 && record.Outcome.Network.PortBusy
}

// noteLostPort lets a trial that was refused its port be tried again. On a busy machine a server can outlive its test by a moment,
// which is no reason to run thousands of trials one at a time. That takes the same trial being refused again and again.
func (t *Trust) noteLostPort(record Record) Change {
	const tries = 3
	key := record.Request.Mutant + "\n" + string(keyOf(record.Plan))
	t.lostPorts[key]++
	if t.lostPorts[key] >= tries && record.epoch == t.epoch {
		return t.becomeExclusive()
	}
	return Change{}
}

// becomeExclusive takes back all of the suite's kills, since any of them may have been a clash.
func (t *Trust) becomeExclusive() Change {
	t.access = probe.Exclusive
	return t.change(Change{Distrusted: append(slices.Sorted(maps.Keys(t.indexOf)), "")}, probe.ExclusiveNotice(t.profile.Suite))
}

// distrust takes note of an unmutated failure of some tests or, if there are none, outside the tests.
func (t *Trust) distrust(tests []string) Change {
	switch {
	case len(tests) == 0 && !t.erratic:
		t.erratic = true
		return t.change(Change{Distrusted: []string{""}}, probe.ErraticNotice(t.profile.Suite))
	case t.excluded.Add(probe.Flaky, tests):
		return t.change(Change{Distrusted: tests}, probe.FlakyNotice(t.profile.Suite, tests))
	}
	t.plans[keyOf(nil)] = planResult{} // Nothing is left to try: the suite has stopped passing.
	return Change{}
}

// change begins a new epoch, in which every plan must be seen to pass again.
func (t *Trust) change(change Change, notice result.Notice) Change {
	t.epoch++
	clear(t.plans)
	t.notices, change.Notices = append(t.notices, notice), []result.Notice{notice}
	return change
}
