package main

import (
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// This file has the script commands that edit code, and that look at what a report says of reuse and killers.

func replaceText(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)), 0o666))
}

func checkReused(ts *testscript.TestScript, _ bool, args []string) {
	shares := map[string]string{}
	for _, m := range readReport(ts, args[0]).Mutants {
		share := map[bool]string{true: "all", false: "none"}[m.Reused]
		if earlier := shares[m.Function]; earlier != "" && earlier != share {
			share = "some"
		}
		shares[m.Function] = share
	}
	for _, want := range args[1:] {
		if function, share, _ := strings.Cut(want, "="); shares[function] != share {
			ts.Fatalf("of the verdicts of %s, %q were reused; want %s", function, shares[function], share)
		}
	}
}

func checkKillers(ts *testscript.TestScript, _ bool, args []string) {
	findMutant(ts, false, append([]string{"KILLED"}, args[:3]...))
	m := readReport(ts, args[0]).MutantsByID()[ts.Getenv("KILLED")]
	var got []string
	for _, killer := range m.Killers {
		got = append(got, strings.TrimPrefix(killer, m.Package+"."))
	}
	if !slices.Equal(got, slices.Sorted(slices.Values(args[3:]))) {
		ts.Fatalf("the killers are %s", got)
	}
}
