package finding_test

import (
	"fmt"
	"testing"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
)

func TestEachPackageHasItsOwnFigures(t *testing.T) {
	in := func(path string, status result.Status) result.Mutant {
		return result.Mutant{Package: path, Verdict: result.Verdict{Status: status}}
	}
	var got []string
	for _, p := range finding.Packages([]result.Mutant{in("b", result.Killed), in("a", result.NotCovered), in("b", result.Survived), in("b", result.Ignored)}) {
		got = append(got, fmt.Sprint(p.Path, p.Figures()))
	}
	if want := "[a[1 0 0 1 0 0.0%] b[3 1 1 0 1 50.0%]]"; fmt.Sprint(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
