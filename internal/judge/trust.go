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

// Trust tracks how far the results of one suite's tests can be believed. It starts from the profile, and learns from every later
// unmutated run. Its owner must not call its methods while [Next] runs.
//
// Whenever it changes the conditions under which the suite runs, as by excluding a flaky test, a new epoch begins. Each trial
// carries the epoch in which it was asked for, and a failure counts only while that epoch lasts.
type Trust struct {
	profile      *probe.Profile
	indexOf      map[string]int // by test, its index in the profile
	tiny         probe.Plan     // tests so cheap that they are checked together; see tinyTests
	before       [][]int32      // by test, the earlier tests that may affect it; see forerunners
	hasOneWorker bool           // only one trial at a time can touch shared state, so no failure is a clash between trials

	excluded probe.Exclusions
	access   probe.Access
	erratic  bool // the suite sometimes fails outside its tests, without any mutant
	epoch    int  // counts the changes to the three fields above

	passes      map[string]int               // by test, its unmutated passes in plans; under "", those of the whole suite
	plans       map[planKey]planResult       // what each plan has done unmutated, in this epoch
	misses      map[planKey][]*trial.Outcome // the failed checks of each plan that is not in plans yet, in this epoch
	repeated    map[string]time.Duration     // by test, the effort spent on repeating its failures with mutants
	piecemeal   time.Duration                // the effort spent on all such repeats, and on unmutated runs of part of the suite
	lapses      map[string]int               // by test, how often its failure with a mutant did not recur in a repeat
	lostPorts   map[string]int               // by mutant and plan, the trials that were refused a port
	erraticRuns int                          // the checks since the last pass that failed outside the tests
	inputs      trial.Inputs
	notices     []result.Notice
}

// A planKey is a plan as a map key. The key of a plan with one test is the test's name, and the whole suite's key is empty.
type planKey string

func keyOf(plan probe.Plan) planKey { return planKey(strings.Join(plan, "\n")) }

// A planResult is what a plan does unmutated.
type planResult struct {
	passes    bool
	longest   time.Duration   // the time of its slowest pass
	paths     probe.Paths     // its tests that take other paths than in the whole suite
	leftovers trial.Leftovers // unknown unless the first check asked for them
}

// NewTrust returns the trust that a profile warrants. Workers is how many trials may touch shared state at once.
func NewTrust(p *probe.Profile, workers int) *Trust {
	t := &Trust{
		profile: p, indexOf: map[string]int{}, tiny: tinyTests(p), before: forerunners(p), hasOneWorker: workers == 1,
		excluded: probe.Exclusions{}, access: p.Access, erratic: p.Erratic,
		passes: map[string]int{"": p.Passes}, plans: map[planKey]planResult{}, repeated: map[string]time.Duration{}, lapses: map[string]int{},
		lostPorts: map[string]int{}, misses: map[planKey][]*trial.Outcome{},
		inputs: trial.Inputs{}, notices: slices.Clone(p.Notices),
	}
	for i, test := range p.Tests {
		t.indexOf[test.Name] = i
	}
	for _, input := range p.Inputs {
		t.inputs.Add(input.Kind, input.Name)
	}
	maps.Copy(t.excluded, p.Excluded)
	// Trials may have begun on a partial profile, which has no excluded tests, is not erratic, and is Private. If this profile
	// differs in any of that, a new epoch voids their failures.
	if len(p.Excluded) > 0 || p.Erratic || p.Access != probe.Private {
		t.epoch++
	}
	// The probe has shown that the whole suite passes, unless it excluded a flaky test. That test may have been in the runs that
	// passed, and the other tests may need it.
	if p.Passes > 0 && len(p.Excluded.Tests(probe.Flaky)) == 0 {
		t.plans[keyOf(nil)] = planResult{passes: true}
	}
	return t
}

// Experience is the part of a Trust that holds for any build of the same code, and so for later runs.
type Experience struct {
	Passes    map[string]int
	Flaky     []string
	Erratic   bool
	Exclusive bool // its trials must run one at a time
}

// Experience returns what has been learnt so far.
func (t *Trust) Experience() Experience {
	return Experience{maps.Clone(t.passes), t.excluded.Tests(probe.Flaky), t.erratic, t.access == probe.Exclusive}
}

// ExperienceForPlain returns the experience that holds for a build without schemata. Such a build also runs the sensitive tests,
// which have had no part in this suite's passes. So if there are any, the passes of the whole suite are credited to each test
// that did take part, and not to the suite.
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

// Adopt adds the experience of another build or run, and returns the loss of trust that follows from it.
func (t *Trust) Adopt(e Experience) (change Change) {
	for test, n := range e.Passes {
		t.passes[test] += n
	}
	if slices.ContainsFunc(e.Flaky, func(test string) bool { return t.excluded[test] == 0 }) {
		change = t.distrust(e.Flaky)
	}
	if e.Erratic && !t.erratic {
		erratic := t.distrust(nil)
		change.Notices, change.Distrusted = append(change.Notices, erratic.Notices...), append(change.Distrusted, erratic.Distrusted...)
	}
	if e.Exclusive { // The verdicts were taken back when the clash was found, and those since then stand.
		change.Notices = append(change.Notices, t.BecomeExclusive().Notices...)
	}
	return change
}

// Start returns what the probe has found wrong with the suite, as a [Change], so that the engine can act on it as on any later
// one.
func (t *Trust) Start() Change {
	change := Change{Notices: t.notices, Distrusted: t.excluded.Tests(probe.Flaky)}
	if t.erratic {
		change.Distrusted = append(change.Distrusted, "")
	}
	return change
}

// Access returns the suite's present access, which may have become stricter since the probe.
func (t *Trust) Access() probe.Access { return t.access }

// Notices returns what the user must know of the suite.
func (t *Trust) Notices() []result.Notice { return t.notices }

// Setup returns the conditions under which the suite is now run.
func (t *Trust) Setup() probe.Setup {
	setup := t.profile.Setup
	setup.Excluded, setup.Access, setup.Erratic = maps.Clone(t.excluded), t.access, t.erratic
	return setup
}

// Evidence returns what the unmutated runs have read, and the notices that they gave rise to. The caller must change neither.
func (t *Trust) Evidence() (trial.Inputs, []result.Notice) { return t.inputs, t.notices }

// passesOf returns how often a test has passed unmutated. For the empty name, that is the whole suite.
func (t *Trust) passesOf(test string) int {
	if test == "" {
		return t.passes[""]
	}
	return t.passes[""] + t.passes[test]
}

// A Change is a loss of trust, for the engine to act on. The zero value says that there was none.
type Change struct {
	Notices []result.Notice
	// Distrusted holds the tests whose kills no longer stand. The empty name stands for kills by a failure outside the tests.
	Distrusted []string
	// Clashed says that the suite's trials disturb each other, so that its survivors no longer stand either.
	Clashed bool
}

// LearnFromCheck takes the outcome of a [Check].
func (t *Trust) LearnFromCheck(check Record) Change {
	outcome, key := check.Outcome, keyOf(check.Plan)
	maps.Copy(t.inputs, outcome.Inputs)
	known, isKnown := t.plans[key]
	switch {
	case outcome.Passed() && len(t.misses[key]) > 0 && check.epoch == t.epoch:
		return t.distrust(t.misses[key][0].Failed) // The same plan has both failed and passed.
	case outcome.Passed():
		t.countPass(check, known)
	case check.epoch != t.epoch: // The conditions have changed since, so the failure says nothing.
	case lostItsPort(check):
		return t.noteLostPort(check)
	case t.mayBeClash(check):
		return t.BecomeExclusive()
	case t.erratic && outcome.Culprit() == "" && t.erraticRuns < maxErratic:
		t.erraticRuns++
	case check.Plan != nil && (!isKnown || outcome.Culprit() == ""):
		t.countMiss(check)
	default:
		return t.distrust(outcome.Failed)
	}
	return Change{}
}

// countMiss records the failed check of a plan whose tests may just need others that it leaves out. Such a plan is unusable.
//
// But a flaky test looks the same after one failure, and giving up its plan would end the cheap runs that can expose it. So if
// nothing else explains the failure, the plan stays unknown and is checked again, for as long as that costs less than the run of
// the whole suite that would take its place.
func (t *Trust) countMiss(check Record) {
	const mostMisses = 8
	key := keyOf(check.Plan)
	t.misses[key] = append(t.misses[key], check.Outcome)
	tries := len(t.misses[key]) + 1
	isCheap := tries <= mostMisses && time.Duration(tries)*check.Outcome.Wall < t.profile.Whole.Wall
	if !isCheap || t.mayExplain(check) {
		t.plans[key] = planResult{}
		delete(t.misses, key)
	}
}

// mayExplain reports whether a check could fail, and pass another time, though its tests are steady in the whole suite. Other
// trials may supply what they need, a limit or TestMain may not suit the plan, or it may lack a test that prepares for them.
func (t *Trust) mayExplain(check Record) bool {
	culprit := check.Outcome.Culprit()
	return t.access != probe.Private || culprit == "" || wasStopped(check.Outcome) ||
		slices.ContainsFunc(t.mayPrepare(culprit), func(test string) bool { return !slices.Contains(check.Plan, test) })
}

// countPass records a check that passed. Known is what was known of its plan before.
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
	// A lapse is a repeat of a failure that passes. It is none if the repeat ran the test by itself, or with more time, since the
	// conditions then differ from those of the failure.
	hasLapsed := record.Again && outcome.Passed() && record.Purpose != Confirming && !record.Prolonged
	if record.Again {
		t.repeated[record.FailedTest] += effort(t.profile, outcome.Wall)
		t.piecemeal += effort(t.profile, outcome.Wall)
	}
	if hasLapsed {
		t.lapses[record.FailedTest]++
	}
	isOdd := hasLapsed || !outcome.Passed() && (record.Purpose == Unmutated || outcome.Network.PortBusy)
	if isOdd && record.epoch == t.epoch && t.mayBeClash(record) {
		return t.BecomeExclusive()
	}
	return Change{}
}

// distrust takes note of an unmutated failure. It excludes the tests that failed as flaky or, if there are none, marks the suite
// as erratic.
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
	clear(t.misses)
	t.notices, change.Notices = append(t.notices, notice), []result.Notice{notice}
	return change
}
