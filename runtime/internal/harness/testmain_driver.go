//go:build ignore

// This file joins the harness to a test main that the driver builds.

package harness

import (
	_ "unsafe"

	"github.com/gomut/gomut/runtime/internal/live"
)

//go:linkname gomutRunFlag testing.match
var gomutRunFlag *string

var gomutHarness *Harness

func init() { gomutHarness = Install(live.Driver(), &tests, &fuzzTargets, &examples) }

func (d gomutDeps) MatchString(pattern, name string) (bool, error) {
	if matches, handled := gomutHarness.Match(pattern, name); handled {
		return matches, nil
	}
	return d.TestDeps.MatchString(pattern, name)
}

// SetPanicOnExit0 is called with true just before the tests, and with false once they are over.
func (d gomutDeps) SetPanicOnExit0(on bool) {
	if on {
		gomutHarness.Start(gomutRunFlag)
	} else {
		gomutHarness.Finish()
	}
	d.TestDeps.SetPanicOnExit0(on)
}
