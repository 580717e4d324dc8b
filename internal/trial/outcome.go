package trial

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/trial/scratch"
	"github.com/gomut/gomut/internal/wire"
)

// An Outcome is what came of a trial.
type Outcome struct {
	sandbox.Usage
	Progress
	Worker    int    // the number of the worker that ran it
	Disk      uint64 // growth of the worker's directories
	Activated bool   // the binary holds the mutant
	Forked    bool   // it has started its own binary again
	Inputs    Inputs
	Network   Network
	Effects   Effects
	Entered   Entered    // nil without the harness
	Leftovers Leftovers  // unknown unless the request asked for them
	Recording *Recording // only if the request asked for Probe

	// RanShort says that the processes needed more than their Allowance and were stopped. The outcome then
	// says nothing of the mutant, though it is no pass, and Usage shows what they had taken by then.
	RanShort bool
	// HeldBack says that an Isolated trial was stopped as it tried to share something. The outcome says nothing else.
	HeldBack bool
	// WentOn says that the process exceeded a time limit, and was allowed to go on under [Limits.Longer].
	WentOn bool

	// Failure is empty for a pass. The next five are set only with it.
	Failure        result.Reason
	Code           int      // the exit status, or -1 after a signal
	Failed         []string // tests that failed or, if none did, the one that was running
	FailedSubtests []string // by their full names, if the request asked for them
	Output         string   // an excerpt
	Denied         string   // a path whose denied write may have caused the failure; see denial.go

	// The rest serves [Pool.Learn] and the modeGuard.
	monitored    bool
	layout       scratch.Version // of the copy in which it ran
	writtenLinks []string        // what it tried to change through the copy's links
	tolerated    []string        // what it was denied, if it was unmutated and passed all the same
	byRealName   map[string]bool // true for the Inputs that it reached only by their real paths, never through the copy
	realFiles    map[string]bool // the Inputs that were not copies, if it could have changed their modes unmonitored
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

// Status returns the status that this failure would give a mutant.
func (o *Outcome) Status() result.Status {
	if o.Failure == result.Steps || o.Failure == result.Clock {
		return result.Timeout
	}
	return result.Killed
}

var (
	failLine        = regexp.MustCompile(`(?m)--- FAIL: ([^\s/]+) \(`)
	subtestFailLine = regexp.MustCompile(`(?m)^ +--- FAIL: (\S+/\S*) \(`)
	passLine        = regexp.MustCompile(`(?m)PASS\r?$`)
)

// outcome puts together what the block, the watchdog, the observer and the output say of a process that has ended.
func (w *Worker) outcome(r Request, exit sandbox.Exit, watch *watchdog, seen *observer) *Outcome {
	b := w.Block()
	o := &Outcome{
		Usage: exit.Usage, Progress: Progress{int(b.Started), b.Ended}, Worker: w.number, Disk: watch.disk.growth, Activated: b.Activated,
		WentOn: watch.isProlonged, monitored: exit.Monitored, layout: w.tree.Version(), writtenLinks: seen.writtenLinks,
	}
	o.Wall -= watch.turns.waited
	if r.Probe {
		o.Recording = copyRecording(b)
	}
	if r.Harness {
		o.Entered = readEntered(b)
	}
	w.readInputs(r, o)
	// Without a monitor, the only sign of a child may be that package os reports its start as the opening of its file.
	if seen.effects.Children || seen.linksFiles || !o.monitored && o.Inputs.opensProgram() {
		o.Inputs.Add(Unseen, "")
	}
	harnessSawAll := seen.sockets.addRecorded(b, o.monitored)
	o.Network = seen.sockets.network(o.monitored || harnessSawAll || !w.pool.linkedInto(r.Binary).sockets)
	o.Network.FixedPortTests, o.Network.PortBusy = seen.binders, len(r.Turns) > 0 && seen.sockets.wasRefused()
	o.Effects = w.effects(r, seen, o)
	if !o.monitored && (o.Effects.Children || o.Forked) {
		o.Network.Private, o.Effects.SharesState = false, true
	}
	if !r.Harness {
		o.Ended = passLine.MatchString(w.runner.Output())
	}
	// Exit status 0 is a pass only if the process got as far as the unmutated run did, since a mutant may exit early. Fewer
	// tests are accepted after a failure: a TestMain may ignore the failure, and no more tests start after it.
	isComplete := (o.Ended || !r.Expect.Ended) && (o.Started >= r.Expect.Started || b.Failed || !r.Harness)
	if exit.Code == 0 && isComplete {
		return o
	}
	output := w.runner.Output()
	if r.ListsSubtests {
		whole, _ := w.runner.WholeOutput() // What cannot be read names no subtest.
		output = string(whole)
		for _, match := range subtestFailLine.FindAllSubmatch(whole, -1) {
			o.FailedSubtests = append(o.FailedSubtests, string(match[1]))
		}
	}
	failed, running := blame(b, r.Harness, exit.Code, output)
	o.Failure = classify(watch.reason, len(failed) > 0, exit.Code, output)
	o.Code, o.Failed = exit.Code, failed
	if len(failed) == 0 && running != "" {
		o.Failed = []string{running}
	}
	o.Denied, o.Network.PortBusy = seen.deniedTo(o.Culprit()), seen.clashed || seen.sockets.wasRefused()
	if !o.monitored {
		o.Denied, o.Network.PortBusy = cmp.Or(o.Denied, w.reportedDenial(r, output)), o.Network.PortBusy || reportsBusyPort(output)
		// The harness records a port only once the test has got it, so a test that was refused one leaves no trace.
		o.Effects.SharesState = o.Effects.SharesState || w.pool.linkedInto(r.Binary).sockets
	}
	o.Output = excerpt(strings.ReplaceAll(output, w.tree.Path(r.Suite.Dir), r.Suite.Dir), ending(watch, exit))
	return o
}

func (w *Worker) sawFailure(r Request) bool {
	return w.Block().Failed || !r.Harness && failLine.MatchString(w.runner.Output())
}

// blame returns the tests that failed, and the latest one that has not ended.
func blame(b *wire.Block, harness bool, code int, output string) (failed []string, running string) {
	var passed []string
	for record := range wire.Records(b.EventLog()) {
		switch record.Kind {
		case wire.PassRecord:
			passed = append(passed, string(record.Text))
		case wire.FailRecord:
			failed = appendNew(failed, string(record.Text))
		}
	}
	// A test may print "--- FAIL" lines itself, so they count only for what the harness cannot see: package testing fails an
	// example, or a test that panics, after the harness has recorded its result.
	const panicked = 2 // the exit status after a panic
	for _, match := range failLine.FindAllStringSubmatch(output, -1) {
		if name := match[1]; !harness || strings.HasPrefix(name, "Example") || code == panicked && slices.Contains(passed, name) {
			failed = appendNew(failed, name)
		}
	}
	if open := openTests(b); len(open) > 0 {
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

// classify returns the reason for a failure. stoppedFor is the watchdog's reason for stopping the process, if it did.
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
