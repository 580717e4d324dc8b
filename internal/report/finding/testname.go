package finding

import (
	"strings"

	"github.com/gomut/gomut/internal/result"
)

// outsideTests ends the name that a verdict gives to everything a test binary runs outside its tests.
// The name is part of the JSON format, and is used whether or not the package has a TestMain.
const outsideTests = ".TestMain"

// TestName words a test's name from a verdict for people, who must not be sent to a TestMain that does not exist.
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
