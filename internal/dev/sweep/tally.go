package main

import (
	"fmt"
	"strings"
)

// minSchemataPercent is the least share of mutants, those of "constant" aside, that must need no rebuild.
const minSchemataPercent = 99

// A tally is what the sweep found in one or more packages.
type tally struct {
	packages, uncompiled  int
	mutants, schemata     int // all mutants but those of "constant", and how many of them were compiled in
	suites, networkSuites int // the suites that ran, and those left out because they may use the network
	tests, setAside       int // the tests that passed, and the failures that were about allocation or inlining
	distinct, typeChecked int // the patches that were checked for duplicates, and those that were type-checked
	faults, notes         []string
}

func (t *tally) fault(format string, args ...any) {
	t.faults = append(t.faults, "FAULT "+fmt.Sprintf(format, args...))
}

func (t *tally) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

func (t *tally) add(u tally) {
	t.packages += u.packages
	t.uncompiled += u.uncompiled
	t.mutants += u.mutants
	t.schemata += u.schemata
	t.suites += u.suites
	t.networkSuites += u.networkSuites
	t.tests += u.tests
	t.setAside += u.setAside
	t.distinct += u.distinct
	t.typeChecked += u.typeChecked
	t.faults = append(t.faults, u.faults...)
	t.notes = append(t.notes, u.notes...)
}

// holds reports whether the sweep has passed.
func (t tally) holds() bool {
	return len(t.faults) == 0 && 100*t.schemata >= minSchemataPercent*t.mutants
}

func (t tally) String() string {
	var out strings.Builder
	for _, fault := range t.faults {
		fmt.Fprintln(&out, fault)
	}
	fmt.Fprintf(&out, "%d packages, %d faults\n", t.packages, len(t.faults))
	if t.mutants > 0 {
		fmt.Fprintf(&out, "compile: %d packages fail; %d of %d mutants are schemata (%.2f%%)\n",
			t.uncompiled, t.schemata, t.mutants, 100*float64(t.schemata)/float64(t.mutants))
	}
	if t.suites > 0 {
		fmt.Fprintf(&out, "test: %d tests of %d packages pass; %d of allocation or inlining fail; %d packages left out for the network\n",
			t.tests, t.suites, t.setAside, t.networkSuites)
	}
	if t.distinct > 0 {
		fmt.Fprintf(&out, "patches: %d compared, %d type-checked\n", t.distinct, t.typeChecked)
	}
	return out.String()
}
