package probe

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/selection/coverprofile"
	"github.com/gomut/gomut/internal/trial"
)

// A Runner does the work that a probe asks for, and returns when that is done. The engine's Runner hands
// each call to the scheduler. It must be safe for concurrent use.
type Runner interface {
	// Run carries out a trial.
	Run(context.Context, Task) (*trial.Outcome, error)
	// Plain builds a suite without schemata.
	Plain(context.Context, *project.Suite) (binary string, err error)
	// Cover builds a suite with statement counters in the given packages, and carries out a trial of that binary. The cover
	// profile is nil if the build or the trial fails.
	Cover(ctx context.Context, task Task, packages []string) (*coverprofile.Profile, error)
}

// A Task is a trial, with what the scheduler must know of it.
type Task struct {
	trial.Request
	Access Access
	// Optional says that the trial should only use processors that would otherwise stand idle.
	Optional bool
	// Started, unless it is nil, is called when the scheduler starts the trial.
	Started func()
}

// A Sandbox is what a probe needs to know of a [trial.Pool].
type Sandbox interface {
	// Size returns the user's worker count.
	Size() int
	// CodeIsInTemp reports whether the user's code lies in the system's temporary directory.
	CodeIsInTemp() bool
	// MayShare reports whether a binary has the means to touch what another trial can see, such as a port.
	MayShare(suite *project.Suite, binary string) bool
	// CanIsolate reports whether a request may be Isolated, that is, stopped just before it touches such a thing.
	CanIsolate() bool
	// Learn adds the files that a run has touched to the scratch copies. It reports whether the run could tell its copy from the
	// original, in which case it must be repeated.
	Learn(*project.Suite, *trial.Outcome) (repeat bool)
}

// A Prober makes profiles. It is safe for concurrent use.
type Prober struct {
	Runner  Runner
	Sandbox Sandbox
	Roots   result.Roots
	// Mutants holds, by package, all the mutants that the binaries were built to hold.
	Mutants map[string][]*result.Mutant
	// Limits are those of an unmutated run of a whole suite.
	Limits trial.Limits
	// EachAlone asks that every test also run in a process of its own, where that is cheap. In a run of the whole suite, code
	// whose result is cached leaves marks only for the first test that needs it. This way it leaves them for each such test.
	EachAlone bool
}

// Options say which profile to make.
type Options struct {
	// Setup is where the probe starts from. If it has no Binary, the probe makes a plain build.
	Setup Setup
	// Pending is the number of mutants that wait for the profile. It bounds the time that is spent on repeats.
	Pending int
	// Early, unless it is nil, may be called once with a Partial profile, if the suite turns out to be slow.
	Early func(*Profile)
}

// A draft is a profile in the making.
type draft struct {
	Profile
	*Prober
	options Options
	mutants map[string]*result.Mutant // those whose package is in the binary, by ID
	// isolates says that new trials are Isolated: the monitor stops them before they share anything. So they can run as Private,
	// even if the binary has the means to share.
	isolates bool

	mu     sync.Mutex // guards inputs, since trials run side by side
	inputs trial.Inputs
}

// Probe finds the conditions under which a suite passes, and profiles it under those.
// If it cannot pass, the error says why.
func (p *Prober) Probe(ctx context.Context, options Options) (*Profile, error) {
	d := p.newDraft(options)
	if !d.Schemata {
		if err := d.usePlainBinary(ctx); err != nil {
			return nil, err
		}
	}
	passes, err := d.findPassingRuns(ctx)
	if err != nil {
		return nil, err
	}
	d.measure(passes[0])
	if d.Schemata {
		if passes, err = d.learnMarks(ctx, passes); err != nil {
			return nil, err
		}
	}
	d.reviewAccess(passes)
	d.Passes, d.Inputs = len(passes), slices.Collect(maps.Keys(d.inputs))
	return new(d.Profile), nil
}

// newDraft starts a profile from the options' setup.
func (p *Prober) newDraft(options Options) *draft {
	d := &draft{Prober: p, options: options, mutants: map[string]*result.Mutant{}, inputs: trial.Inputs{}}
	d.Setup, d.Sites = options.Setup, map[string]Site{}
	d.Schemata, d.Excluded = d.Binary != "", Exclusions{}
	maps.Copy(d.Excluded, options.Setup.Excluded)
	for path := range d.Suite.Links {
		for _, m := range p.Mutants[path] {
			d.mutants[m.ID] = m
		}
	}
	return d
}

// usePlainBinary switches the draft to a plain build. That drops what applies only with schemata: the turns at ports, which need
// the harness, and the exclusion of the [Sensitive] tests.
func (d *draft) usePlainBinary(ctx context.Context) (err error) {
	d.Binary, err = d.Runner.Plain(ctx, d.Suite)
	d.Schemata, d.Turns = false, nil
	maps.DeleteFunc(d.Excluded, func(_ string, reason Exclusion) bool { return reason == Sensitive })
	return err
}

// request returns a trial of a plan that records marks, if the binary can.
func (d *draft) request(plan Plan) trial.Request {
	r := d.Request(plan, d.Excluded)
	r.Probe, r.Limits, r.Isolated = d.Schemata, d.Limits, d.isolates
	if plan != nil && d.Whole.Wall > 0 {
		r.Limits.Clock = d.PlanClock()
	}
	return r
}

// PlanClock returns the time limit for an unmutated trial of part of the suite. Such a trial needs its own limit, because a test
// may wait for ever for another test that the plan leaves out, and go test's default limit is ten minutes.
func (p *Profile) PlanClock() time.Duration { return 2*time.Second + 10*p.Whole.Wall }

func (d *draft) run(ctx context.Context, r trial.Request, access Access) (*trial.Outcome, error) {
	return d.runTask(ctx, Task{Request: r, Access: access})
}

// runTask carries out a trial, and adds what it read to the draft's inputs.
func (d *draft) runTask(ctx context.Context, task Task) (*trial.Outcome, error) {
	outcome, err := d.Runner.Run(ctx, task)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	maps.Copy(d.inputs, outcome.Inputs)
	return outcome, nil
}

// measure records the cost and the behaviour of the first passing run, with which all later trials are compared.
func (d *draft) measure(first *trial.Outcome) {
	d.Whole.Wall, d.Ends = first.Wall, first.Ended
	d.Peak = Peak{first.CPU, first.Memory, first.Disk, first.Processes}
	d.RunsGo, d.Delegates = first.Effects.RunsGo, first.Forked
}

func (d *draft) notify(notice result.Notice) { d.Notices = append(d.Notices, notice) }
