package finding

import (
	"strings"

	"github.com/gomut/gomut/internal/result"
)

// outsideTests ends the name that a verdict gives to everything a test binary runs outside its tests.
// The name is part of the JSON format, and is used whether or not the package has a TestMain.
const outsideTests = ".TestMain"

// TestName returns a test's name, as a verdict gives it, in the form for people. It spells out the name for code outside any
// test, so that a reader does not look for a TestMain that may not exist.
func TestName(name string) string {
	if pkg, isOutside := strings.CutSuffix(name, outsideTests); isOutside {
		return "code outside any test of " + pkg + " (an initialiser or TestMain)"
	}
	return name
}

// failer says what failed under a killed mutant.
func failer(v result.Verdict) string {
	if strings.HasSuffix(v.KilledBy, outsideTests) {
		return "the test process"
	}
	return "a test"
}

// Killers names the tests that are known to detect a mutant, one a line.
func Killers(v result.Verdict) string {
	names := []string{TestName(v.KilledBy)}
	for _, killer := range v.Killers {
		if killer != v.KilledBy {
			names = append(names, TestName(killer))
		}
	}
	return strings.Join(names, "\n")
}
