//go:build linux || darwin

package trial_test

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/cli/self"
	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/project/projecttest"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/schemata"
)

func TestMain(m *testing.M) {
	self.Serve()
	m.Run()
}

// A subject is the suite in testdata/leftovers.txtar, built with schemata.
type subject struct {
	text    string
	worker  *trial.Worker
	request trial.Request
	mutants []result.Mutant
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func buildSubject(t *testing.T, flags ...string) subject {
	text, err := os.ReadFile("testdata/leftovers.txtar")
	check(t, err)
	dir := projecttest.Module(t, "")
	projecttest.Write(t, dir, string(text))
	p := projecttest.Load(t, dir, "./...", flags...)
	read, err := p.Inputs(t.Context(), p.Packages)
	check(t, err)
	found, err := p.Mutants(t.Context(), p.Packages, read, []schemata.Operator{"statement", "arithmetic"}, nil)
	check(t, err)
	var mutants []result.Mutant
	for _, analysis := range found {
		mutants = append(mutants, analysis.Mutants...)
	}

	executable, err := os.Executable()
	check(t, err)
	id, err := wrapflag.ThisBuild()
	check(t, err)
	box, err := sandbox.Open(executable)
	check(t, err)
	builder := &build.Builder{Project: p, Self: executable, BuildID: id, Dir: box.Dir}
	binaries, err := builder.Schemata(t.Context(), p.Suites, map[string]wrapflag.Instruction{
		"example.com/m/state": {Operators: "statement,arithmetic"}, "example.com/m/sibling": {},
	})
	check(t, err)
	pool, err := trial.NewPool(box, p, p.Suites, 1, nil)
	check(t, err)
	t.Cleanup(func() { check(t, errors.Join(pool.Close(), box.Close())) })
	worker, err := pool.Worker(0)
	check(t, err)
	suite := p.Suites[0]
	return subject{string(text), worker, trial.Request{Suite: suite, Binary: binaries[suite], Harness: true, Leftovers: true}, mutants}
}

// run runs some tests, which must pass, with the mutant of the given description or with none.
func (s subject) run(t *testing.T, mutant string, tests ...string) *trial.Outcome {
	t.Helper()
	r := s.request
	r.Plan = tests
	if mutant != "" {
		r.Mutant = s.mutants[slices.IndexFunc(s.mutants, func(m result.Mutant) bool { return m.Description == mutant })].ID
	}
	outcome, err := s.worker.Run(t.Context(), r)
	check(t, err)
	if !outcome.Passed() {
		t.Fatalf("%v: %s", tests, outcome.Output)
	}
	return outcome
}

// expect compares leftovers with a comment in the subject.
func expect(t *testing.T, what string, got trial.Leftovers, want string) {
	t.Helper()
	changed := strings.ReplaceAll(strings.Join(got.Changed(), " "), "example.com/m/", "")
	reason, wantUnknown := strings.CutPrefix(want, "unknown ")
	ok := got.Known() && changed == want
	switch {
	case wantUnknown:
		ok = !got.Known() && !got.None() && strings.Contains(got.WhyUnknown(), reason)
	case want == "nothing":
		ok = got.None()
	}
	if !ok {
		t.Errorf("%s: changed %q, unknown for %q; want %s", what, changed, got.WhyUnknown(), want)
	}
}

func (s subject) runEachAlone(t *testing.T) {
	for _, match := range regexp.MustCompile(`// (.*)\nfunc ((?:Test|Fuzz|Example)\w+)`).FindAllStringSubmatch(s.text, -1) {
		expect(t, match[2], s.run(t, "", match[2]).Leftovers, match[1])
	}
}

func TestLeftovers(t *testing.T) {
	s := buildSubject(t)
	t.Run("each test alone", s.runEachAlone)

	t.Run("a mutant that leaks", func(t *testing.T) {
		expect(t, "TestWork", s.run(t, "busy = false is deleted", "TestWork").Leftovers, "state.busy")
	})

	t.Run("a change that a later test puts back", func(t *testing.T) {
		expect(t, "both", s.run(t, "", "TestSets", "TestResets").Leftovers, "state.busy")
	})

	t.Run("two processes agree", func(t *testing.T) {
		tests := []string{"TestMapEntry", "TestCycle", "TestInterfaces", "TestFunction", "TestSyncMap", "TestChannel", "TestEnvironment"}
		unmutated := s.run(t, "", tests...).Leftovers
		if again := s.run(t, "busy = true is deleted", tests...).Leftovers; !again.Same(unmutated) {
			t.Errorf("%+v\ndiffers from\n%+v", again, unmutated)
		}
		mutated := s.run(t, "+ becomes -", tests...).Leftovers
		for _, name := range unmutated.Changed() {
			if differs := mutated.Digest(name) != unmutated.Digest(name); differs != strings.HasSuffix(name, ".cache") {
				t.Errorf("%s differs: %v", name, differs)
			}
		}
		if mutated.Same(unmutated) {
			t.Error("a mutant that stores another value leaves the same")
		}
	})

	t.Run("each test of a traced run", func(t *testing.T) {
		traced := s
		traced.request.Probe, traced.request.Trace = true, true
		cases := [][2]string{
			{"TestWork", "nothing"}, {"TestMapEntry", "state.cache"}, {"TestStandardState", "unknown log.SetPrefix"},
			{"TestStatelessPackage", "nothing"}, {"TestParallel", "state.busy"}, {"TestReads", "nothing"},
		}
		var tests []string
		for _, c := range cases {
			tests = append(tests, c[0])
		}
		byTest := traced.run(t, "", tests...).Leftovers
		for _, c := range cases {
			expect(t, c[0], byTest.Of(c[0]), c[1])
		}
		byTest = traced.run(t, "", "TestSeed", "TestWork", "TestStatelessPackage", "TestPendingTimer", "TestReads").Leftovers
		expect(t, "no draw after a seed", byTest.Of("TestWork"), "nothing")
		expect(t, "a draw after a seed", byTest.Of("TestStatelessPackage"), "unknown math/rand")
		expect(t, "after a timer was set", byTest.Of("TestReads"), "unknown time.AfterFunc")
	})

	t.Run("a snapshot never makes a test fail", func(t *testing.T) {
		if left := s.run(t, "", "TestEndsTheProcessDuringASnapshot").Leftovers; left.Known() {
			t.Errorf("got %+v", left)
		}
	})

	t.Run("not asked", func(t *testing.T) {
		unasked := s
		unasked.request.Leftovers = false
		expect(t, "TestWork", unasked.run(t, "", "TestWork").Leftovers, "unknown no snapshot")
		if written := s.worker.Block().StateLen; written != 0 {
			t.Errorf("the harness wrote %d bytes of state", written)
		}
	})
}

func TestLeftoversUnderOtherFlags(t *testing.T) {
	if testing.Short() {
		t.Skip("each flag compiles the standard library anew")
	}
	for _, flag := range []string{"-cover", "-race"} {
		t.Run(flag, func(t *testing.T) {
			if flag == "-race" && projecttest.Load(t, projecttest.Module(t, "-- m.go --\npackage m\n"), ".").Go.Env["CGO_ENABLED"] != "1" {
				t.Skip("the race detector needs cgo")
			}
			t.Setenv("GORACE", "atexit_sleep_ms=0")
			buildSubject(t, flag).runEachAlone(t)
		})
	}
}
