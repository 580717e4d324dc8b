package trial

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/wire"
)

// An Outcome is what came of a trial.
type Outcome struct {
	sandbox.Usage
	Progress
	Disk      uint64 // growth of the worker's directory
	Activated bool   // the binary holds the mutant
	Forked    bool   // it has started its own binary again
	Inputs    Inputs
	Network   Network
	Effects   Effects
	Recording *Recording      // only if the request asked for Probe
	realFiles map[string]bool // for the modeGuard: the Inputs of which it had no copy

	// RanShort says that the processes needed more than their Allowance and were stopped. The outcome then
	// says nothing of the mutant, and Usage shows what they had taken by then.
	RanShort bool

	// Failure is empty for a pass. The rest is set only with it.
	Failure result.Reason
	Failed  []string // tests that failed or, if none did, the one that was running
	Output  string   // an excerpt
	Denied  string   // a path that the output says was not writable, and that only the sandbox protects
}

// Passed reports whether go test would say "ok".
func (o *Outcome) Passed() bool { return o.Failure == "" }

// Culprit returns the first test that did not pass, or "" if the failure lay outside the tests.
func (o *Outcome) Culprit() string {
	if len(o.Failed) == 0 {
		return ""
	}
	return o.Failed[0]
}

// Status returns what the failure makes of a mutant.
func (o *Outcome) Status() result.Status {
	if o.Failure == result.Steps || o.Failure == result.Clock {
		return result.Timeout
	}
	return result.Killed
}

var (
	failLine = regexp.MustCompile(`(?m)--- FAIL: ([^\s/]+) \(`)
	passLine = regexp.MustCompile(`(?m)PASS\r?$`)
)

func (w *Worker) outcome(r Request, exit sandbox.Exit, watch *watchdog) *Outcome {
	b := w.Block()
	o := &Outcome{Usage: exit.Usage, Progress: Progress{int(b.Started), b.Ended}, Disk: watch.diskGrowth, Activated: b.Activated}
	for record := range wire.Records(b.InputLog()) {
		o.Forked = o.Forked || record.Kind == wire.ChildRecord
	}
	if r.Probe {
		o.Recording = copyRecording(b)
	}
	o.Inputs, o.realFiles = w.inputs(r)
	o.Network = readNetwork(b)
	o.Effects = Effects{Children: o.Inputs.Has(Unseen, ""), SharesState: !o.Network.Private || len(o.Network.Ports) > 0 || w.pool.AllowsMore() || r.Room.Temp != NoTemp}
	for input := range o.Inputs {
		o.Effects.RunsGo = o.Effects.RunsGo || input.Kind == Open && isGo(input.Name)
	}
	if !r.Harness {
		o.Ended = passLine.MatchString(w.runner.Output())
	}
	// A TestMain may ignore a failure, after which no more tests start.
	isComplete := (o.Ended || !r.Expect.Ended) && (o.Started >= r.Expect.Started || b.Failed || !r.Harness)
	if exit.Code == 0 && isComplete {
		return o
	}
	output := w.runner.Output()
	failed, running := blame(b, r.Harness, exit.Code, output)
	o.Failure = classify(watch.reason, len(failed) > 0, exit.Code, output)
	if o.Failed = failed; len(failed) == 0 && running != "" {
		o.Failed = []string{running}
	}
	o.Network.PortBusy = strings.Contains(output, "address already in use")
	o.Denied = w.deniedPath(r, o.Inputs, output)
	o.Output = excerpt(strings.ReplaceAll(output, w.tree.Path(r.Suite.Dir), r.Suite.Dir), ending(watch, exit))
	return o
}

func (w *Worker) sawFailure(r Request) bool {
	return w.Block().Failed || !r.Harness && failLine.MatchString(w.runner.Output())
}

// blame returns the tests that failed, and the latest one that has not ended.
func blame(b *wire.Block, harness bool, code int, output string) (failed []string, running string) {
	var open, passed []string
	for record := range wire.Records(b.EventLog()) {
		name := string(record.Text)
		switch record.Kind {
		case wire.StartRecord:
			open = append(open, name)
			continue
		case wire.PassRecord:
			passed = append(passed, name)
		case wire.FailRecord:
			failed = appendNew(failed, name)
		}
		open = slices.DeleteFunc(open, func(test string) bool { return test == name })
	}
	// A test may print such lines itself, so they count only for what the harness cannot see:
	// package testing fails an example, or a test that panics, after the harness has had its say.
	const panicked = 2
	for _, match := range failLine.FindAllStringSubmatch(output, -1) {
		if name := match[1]; !harness || strings.HasPrefix(name, "Example") || code == panicked && slices.Contains(passed, name) {
			failed = appendNew(failed, name)
		}
	}
	if len(open) > 0 {
		running = open[len(open)-1]
	}
	return failed, running
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func classify(stoppedFor result.Reason, testFailed bool, code int, output string) result.Reason {
	says := func(lineStart string) bool {
		return strings.HasPrefix(output, lineStart) || strings.Contains(output, "\n"+lineStart)
	}
	switch {
	case stoppedFor != "" && testFailed:
		return result.TestFailed
	case stoppedFor != "":
		return stoppedFor
	case says("WARNING: DATA RACE"):
		return result.Race
	case says("fatal error: all goroutines are asleep"):
		return result.Deadlock
	case says("fatal error: runtime: out of memory") || says("fatal error: out of memory") || says("fatal error: stack overflow"):
		return result.Memory
	case says("panic: unexpected call to os.Exit(0)"):
		return result.Exit
	case code != 1 && (says("panic: ") || says("fatal error: ")):
		return result.Panic
	case testFailed:
		return result.TestFailed
	}
	return result.Exit
}
