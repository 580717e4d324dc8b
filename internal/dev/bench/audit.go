package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/tools/audit"
)

// audit measures what an audit costs, and checks what it says.
func (b *bench) audit() error {
	return b.onEachCheckout(func(dir string) error {
		run, whole, runErr := b.judge(dir, ".")
		wall, found, auditErr := b.auditOf(dir)
		if err := cmp.Or(runErr, auditErr); err != nil {
			return err
		}
		fmt.Printf("  an audit takes %.1f s, %.1f times a run's %.1f s\n", wall, wall/run, run)
		return cmp.Or(b.checkMatrix(dir), b.checkSmallSet(dir, found, whole), b.checkEmptiedTests(dir))
	})
}

func (b *bench) auditOf(dir string) (seconds float64, found *audit.Audit, err error) {
	cmd := exec.CommandContext(b.ctx, b.gomut, "audit", "--json", "--fresh", "--workers", strconv.Itoa(workers), "--store", dir+".db", ".")
	cmd.Dir = dir
	began := time.Now()
	out, err := cmd.Output()
	seconds, err = time.Since(began).Seconds(), cmp.Or(err, json.Unmarshal(out, &found))
	return seconds, found, err
}

// checkMatrix checks, for a sample of mutants, that the tests which kill each are the same as with the rebuild back end, which
// builds each patch and runs each test by itself.
func (b *bench) checkMatrix(dir string) error {
	args := []string{".", "--all-killers", "--sample", strconv.Itoa(b.corpus.sample)}
	_, got, err1 := b.judge(dir, args...)
	_, want, err2 := b.judge(dir, append(args, "--backend", "rebuild")...)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	differing, kills := 0, 0
	for i, m := range got.Mutants {
		if kills += len(m.Killers); !slices.Equal(m.Killers, want.Mutants[i].Killers) {
			fmt.Printf("  %s:%d: %s has the killers %s, but rebuilt %s\n", m.File, m.Line, m.ID, m.Killers, want.Mutants[i].Killers)
			differing++
		}
	}
	fmt.Printf("  %d of %d mutants, with %d kills, have other killers when rebuilt\n", differing, len(got.Mutants), kills)
	return nil
}

// checkSmallSet prints how many mutants the audit's small set of tests detects, beside the number for the whole suite.
func (b *bench) checkSmallSet(dir string, found *audit.Audit, whole *result.Report) error {
	_, small, err := b.judge(dir, ".", "--", "-run", found.Stages[0].Run)
	if err == nil {
		tests := slices.DeleteFunc(slices.Clone(found.Tests), func(t *audit.Test) bool {
			return strings.Contains(strings.TrimPrefix(t.Name, found.Stages[0].Package), "/")
		})
		fmt.Printf("  the small set, %d of %d tests, detects %d of the suite's %d\n", len(found.Minimal), len(tests), small.Summary.Detected(), whole.Summary.Detected())
	}
	return err
}

var (
	assertion      = regexp.MustCompile(`\bt\.(Error|Fatal)(f?)\(`)
	otherAssertion = regexp.MustCompile(`[(, ]t[,)]|\bt\.Fail`)
)

// checkEmptiedTests checks that an audit finds tests without assertions. It makes such tests by turning t.Error and t.Fatal
// into t.Log in every second test. It leaves alone the tests that call t.Fail or pass t to a helper, since those could still
// fail.
func (b *bench) checkEmptiedTests(dir string) error {
	functions, err := functionsIn(dir)
	tests := slices.DeleteFunc(functions, func(f function) bool {
		return !f.isTest() || !assertion.MatchString(f.text) || otherAssertion.MatchString(f.text)
	})
	tests = spread(tests, len(tests)/2)
	for _, test := range tests {
		err = cmp.Or(err, replaceIn(test.path, test.text, assertion.ReplaceAllString(test.text, "t.Log$2(")))
	}
	_, found, auditErr := b.auditOf(dir)
	if err := cmp.Or(err, auditErr); err != nil {
		return err
	}
	missed := slices.DeleteFunc(slices.Clone(tests), func(test function) bool {
		return slices.ContainsFunc(found.Tests, func(t *audit.Test) bool {
			return strings.HasSuffix(t.Name, "."+test.Name.Name) && (t.Verdict == audit.KillsNothing || t.Verdict == audit.CrashOnly)
		})
	})
	for _, test := range missed {
		fmt.Printf("  %s checks nothing, and was not found\n", test.Name.Name)
	}
	fmt.Printf("  %d of %d tests without checks were found\n", len(tests)-len(missed), len(tests))
	return nil
}
