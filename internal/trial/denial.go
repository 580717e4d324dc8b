package trial

import (
	"regexp"
	"slices"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/wire"
)

// A test may fail only because the sandbox denied it a write, and such a failure is no kill. This file decides when a denial is
// to blame: the test that failed must have been denied the write before it failed. Two kinds of denial do not count. A test
// that has already failed may try to save its actual output beside its source. And a test may try some write on every run and
// not mind the denial, which shows when an unmutated run passes in spite of it.

// A denial is a write that the sandbox refused, and the state of the tests at that moment.
type denial struct {
	path    string
	running []string // the tests that had begun and had neither ended nor failed
	// isSetUp says that the write may have been set-up for any test: no test was running and none had failed, or there is no
	// harness to tell.
	isSetUp bool
}

func (o *observer) deny(e sandbox.Event) {
	if o.worker.pool.isHarmless(e.Path) {
		return
	}
	d := denial{path: e.Path, isSetUp: true}
	if o.request.Harness {
		b := o.worker.Block()
		open := openTests(b)
		d.isSetUp = len(open) == 0 && !b.Failed
		d.running = slices.DeleteFunc(open, func(test string) bool { return hasFailed(b, test) })
	}
	if len(o.denials) == maxRecorded { // the latest are the likeliest causes of a failure
		o.denials = slices.Delete(o.denials, 0, maxRecorded/2)
	}
	o.denials = append(o.denials, d)
}

// openTests returns the tests that have begun and not ended, in that order.
func openTests(b *wire.Block) (open []string) {
	for record := range wire.Records(b.EventLog()) {
		switch record.Kind {
		case wire.StartRecord:
			open = append(open, string(record.Text))
		case wire.PassRecord, wire.FailRecord, wire.SkipRecord:
			open = slices.DeleteFunc(open, func(test string) bool { return test == string(record.Text) })
		}
	}
	return open
}

// hasFailed reads the flag that package testing sets when a test first fails. The harness reports a failure only
// when the test ends, but it has recorded where that flag lies.
func hasFailed(b *wire.Block, test string) bool {
	var address uint64
	for record := range wire.Records(b.InputLog()) {
		if record.Kind == wire.FailedFlagRecord && string(record.Text) == test {
			address = uint64(record.Number)
		}
	}
	var flag [1]byte
	return address != 0 && sandbox.ReadMemory(int(b.Owner), address, flag[:]) == nil && flag[0] != 0
}

// deniedTo returns the path of the last denial that may have made a test fail, or "". An empty test stands for a failure
// outside the tests, which any denial may have caused.
func (o *observer) deniedTo(test string) string {
	for _, d := range slices.Backward(o.denials) {
		mayMatter := test == "" || d.isSetUp || slices.Contains(d.running, test)
		if mayMatter && !o.worker.pool.tolerates(o.request.Suite, d.path) {
			return d.path
		}
	}
	return ""
}

// A toleratedWrite is one that was denied to an unmutated run which passed all the same.
type toleratedWrite struct {
	suite *project.Suite
	path  string // without its numbers, which are often random
}

var digits = regexp.MustCompile(`[0-9]+`)

func withoutNumbers(path string) string { return digits.ReplaceAllString(path, "0") }

// deniedPaths returns each path that was denied, without its numbers.
func (o *observer) deniedPaths() (paths []string) {
	for _, d := range o.denials {
		paths = append(paths, withoutNumbers(d.path))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (p *Pool) tolerate(suite *project.Suite, paths []string) {
	for _, path := range paths {
		p.tolerated.Store(toleratedWrite{suite, path}, true)
	}
}

func (p *Pool) tolerates(suite *project.Suite, path string) bool {
	_, ok := p.tolerated.Load(toleratedWrite{suite, withoutNumbers(path)})
	return ok
}
