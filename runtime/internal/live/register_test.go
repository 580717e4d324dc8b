package live

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/wire"
)

const (
	pkgHash    = "package0"
	firstSite  = "aaaaaaaaaa9"
	secondSite = "zzzzzzzzzz0"
)

// start does what a process with one mutated package does before main, and describes the result.
func start(t *testing.T, environ ...string) string {
	code := 0
	exit = func(c int) { code = c }
	t.Cleanup(func() { exit = nil })
	sites, hot := make([]Site, 2), make([]Switch, 3)
	selectMutant(environ)
	if code == 0 {
		Register(pkgHash, firstSite+secondSite, sites, Owners{0, 2}, hot)
	}
	return fmt.Sprint(code, sites, hot, header.Activated)
}

const (
	unmutated    = "0 [{0 0} {0 0}] [false false false] false"
	refused      = "2 [{0 0} {0 0}] [false false false] false"
	firstActive  = "0 [{1 0} {0 0}] [true false false] true"
	secondActive = "0 [{0 0} {1 0}] [false false true] true"
)

func TestMutantFromTheEnvironment(t *testing.T) {
	for entry, want := range map[string]string{
		"GOMUT_MUTANT":                             unmutated,
		"GOMUT_MUTANT=":                            unmutated,
		"GOMUT_MUTANTS=x":                          unmutated,
		"GOMUT_MUTANX=x":                           unmutated,
		"GOMUT_MUTANT=package0-" + firstSite:       firstActive,
		"GOMUT_MUTANT=package0-" + secondSite:      secondActive,
		"GOMUT_MUTANT=another0-" + firstSite:       unmutated,
		"GOMUT_MUTANT=package0-aaaaaaaaaaa":        refused,
		"GOMUT_MUTANT=another0-aaaaaaaaaa":         refused,
		"GOMUT_MUTANT=another00" + firstSite:       refused,
		"GOMUT_MUTANT=Another0-" + firstSite:       refused,
		"GOMUT_MUTANT=another{-" + firstSite:       refused,
		"GOMUT_MUTANT=another:-" + firstSite:       refused,
		"GOMUT_MUTANT=another/-" + firstSite:       refused,
		"GOMUT_MUTANT=another0-" + firstSite + "a": refused,
	} {
		newProcess(t, nil)
		if got := start(t, "HOME=/", entry); got != want {
			t.Errorf("%s: got %s, want %s", entry, got, want)
		}
	}
}

func TestTheDriverOverridesTheEnvironment(t *testing.T) {
	b := new(wire.Block)
	for id, want := range map[string]string{"": unmutated, "package0-" + secondSite: secondActive} {
		b.Header = wire.Header{}
		copy(b.Mutant[:], id)
		newProcess(t, b)
		if got := start(t, "GOMUT_MUTANT=package0-"+firstSite); got != want {
			t.Errorf("%q: got %s, want %s", id, got, want)
		}
	}
}

func TestAProbeGivesEachSiteACell(t *testing.T) {
	newProcess(t, new(wire.Block))
	block.Probe, block.Trace, isOwner = true, true, true

	Register("earlier0", firstSite, make([]Site, 1), Owners{0}, make([]Switch, 1))
	if got, want := start(t), "0 [{2 1} {2 2}] [true true true] false"; got != want || block.Sites != 3 || len(probed) != 2 {
		t.Errorf("got %s with %d cells in %d packages, want %s", got, block.Sites, len(probed), want)
	}
	records := slices.Collect(wire.Records(block.EventLog()))
	if len(records) != 2 || records[1].Kind != wire.PackageRecord || records[1].Number != 1 || string(records[1].Text) != pkgHash+firstSite+secondSite {
		t.Errorf("records: %v", records)
	}
}

func TestStepsCountOnRequest(t *testing.T) {
	newProcess(t, nil)
	Step()
	header.Counting = true
	Step()
	Step()
	if header.Steps() != 2 {
		t.Errorf("%d steps", header.Steps())
	}
}
