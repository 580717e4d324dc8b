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
	// Cover builds a suite with statement counters in some packages, and carries out a trial of that binary.
	// The profile is nil if either fails.
	Cover(ctx context.Context, task Task, packages []string) (*coverprofile.Profile, error)
}

// A Task is a trial, with what the scheduler must know of it.
type Task struct {
	trial.Request
	Access Access
	// Optional says that the trial should only use processors that would otherwise stand idle.
	Optional bool
	// Started, unless it is nil, is called when the trial's turn has come.
	Started func()
}

// A Sandbox is what a probe needs to know of a [trial.Pool].
type Sandbox interface {
	Size() int
	CodeIsInTemp() bool
	// MayShare reports whether a binary has the means to touch what another trial can see, such as a port.
	MayShare(suite *project.Suite, binary string) bool
	// CanIsolate reports whether a request may be Isolated.
	CanIsolate() bool
	// Learn adds to the scratch copies what a run has touched, and reports whether that run may have missed it.
	Learn(*project.Suite, *trial.Outcome) (repeat bool)
}

// A Prober makes profiles. It is safe for concurrent use.
type Prober struct {
	Runner  Runner
	Sandbox Sandbox
	Roots   result.Roots
	// Mutants holds, by package, all that the binaries were built to hold.
	Mutants map[string][]*result.Mutant
	// Limits are those of an unmutated run of a whole suite.
	Limits trial.Limits
	// EachAlone asks for a process for every test, where that is cheap, so that a value which is computed once counts for all.
	EachAlone bool
}

// A Job asks for one profile.
type Job struct {
	// Setup is where the probe starts from. Without a Binary, the suite is built plain.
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
	job     Job
	mutants map[string]*result.Mutant // those whose package is in the binary, by ID
	// isolates says that the runs at hand are held back from sharing, and so count as Private whatever the binary could do.
	isolates bool

	mu     sync.Mutex // guards inputs, since trials run side by side
	inputs trial.Inputs
}

// Probe finds the conditions under which a suite passes, and profiles it under those.
// If it cannot pass, the error says why.
func (p *Prober) Probe(ctx context.Context, job Job) (*Profile, error) {
	d := p.newDraft(job)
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

func (p *Prober) newDraft(job Job) *draft {
	d := &draft{Prober: p, job: job, mutants: map[string]*result.Mutant{}, inputs: trial.Inputs{}}
	d.Setup, d.Sites = job.Setup, map[string]Site{}
	d.Schemata, d.Excluded = d.Binary != "", Exclusions{}
	maps.Copy(d.Excluded, job.Setup.Excluded)
	for path := range d.Suite.Links {
		for _, m := range p.Mutants[path] {
			d.mutants[m.ID] = m
		}
	}
	return d
}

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

// PlanClock limits an unmutated trial of part of the suite. A test may wait for ever on one that its plan leaves out,
// and the go command's own limit is ten minutes.
func (p *Profile) PlanClock() time.Duration { return 2*time.Second + 10*p.Whole.Wall }

func (d *draft) run(ctx context.Context, r trial.Request, access Access) (*trial.Outcome, error) {
	return d.runTask(ctx, Task{Request: r, Access: access})
}

// runTask carries out a trial, and keeps what it read.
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

// measure takes a passing run as the measure of all others.
func (d *draft) measure(first *trial.Outcome) {
	d.Whole.Wall, d.Ends = first.Wall, first.Ended
	d.Peak = Peak{first.CPU, first.Memory, first.Disk, first.Processes}
	d.RunsGo, d.Delegates = first.Effects.RunsGo, first.Forked
}

func (d *draft) notify(notice result.Notice) { d.Notices = append(d.Notices, notice) }
