//go:build ignore

// This file joins the harness to a test main that the driver builds.

package harness

import "github.com/gomut/gomut/runtime/internal/live"

var gomutHarness *Harness

// The generated test main declares tests, fuzzTargets and examples.
func init() { gomutHarness = Install(live.Driver(), &tests, &fuzzTargets, &examples) }

// SetPanicOnExit0 serves as a hook: package testing calls it with true just before the tests, and with false once they are
// over.
func (d gomutDeps) SetPanicOnExit0(on bool) {
	if on {
		gomutHarness.Start()
	} else {
		gomutHarness.Finish()
	}
	d.TestDeps.SetPanicOnExit0(on)
}
