package finding

import (
	"strings"

	"github.com/gomut/gomut/internal/result"
)

// Meaning explains a verdict in a clause, or returns "" for one it does not know.
func Meaning(v result.Verdict) string {
	switch v.Reason {
	case result.TestFailed:
		return failer(v) + " failed"
	case result.Panic:
		return failer(v) + " panicked"
	case result.Exit:
		return "the test process ended early"
	case result.Deadlock:
		return "the tests deadlocked"
	case result.Memory:
		return "the tests ran past the memory limit"
	case result.Disk:
		return "the tests wrote past the disk limit"
	case result.Race:
		return "the race detector found a race"
	case result.Steps:
		return "it took far more steps than the original"
	case result.Clock:
		return "it ran past the time limit, twice"
	case result.NotInfected:
		return "tests reach it, but never with values where it differs"
	case result.NotCaught:
		return "it ran and no test objected"
	case result.Profile:
		return "the coverage profile says that no test reaches it"
	case result.SameCode:
		return "it compiles to the same machine code as the original"
	case result.SameBehaviour:
		return "the source proves that it behaves as the original does"
	case result.Comment:
		return "a //gomut:ignore comment covers it"
	case result.Logging:
		return "it only changes logging"
	case result.TestSupport:
		return "it lies in code that supports tests"
	case result.Flaky:
		return "a test gave different answers for the same program"
	case result.Interrupted:
		return "the run stopped before it had a verdict; the next run goes on from there"
	case result.Error:
		return "gomut could not judge it"
	case result.Sandbox:
		return "the sandbox may have caused the failure"
	case result.SharedState:
		return "state shared between test processes may have caused the failure"
	}
	switch v.Status {
	case result.NotCovered:
		return "no test reaches it"
	case result.NotViable:
		return "it does not compile"
	}
	return ""
}

// Verdict states a verdict with its meaning, and says so if it is provisional, came from a rebuild or was reused.
func Verdict(v result.Verdict) string {
	if v.Status == "" {
		return "not judged yet"
	}
	line := v.Label()
	if meaning := Meaning(v); meaning != "" {
		line += ": " + meaning
	}
	if v.SurvivedSoFar() {
		line += " (survived so far: it has passed its likely tests)"
	}
	if v.Rebuilt {
		line += " (judged by rebuilding)"
	}
	if v.Reused {
		line += " (reused from an earlier run)"
	}
	return line
}

// StatusName returns a status as it reads in a sentence.
func StatusName(s result.Status) string { return strings.ReplaceAll(string(s), "-", " ") }
