package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/cli/self"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/gotool/project/projecttest"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/selection"
	"github.com/gomut/gomut/internal/store"
)

// The engine starts its own executable as the wrapper, so the test binary must serve as that too.
func TestMain(m *testing.M) {
	self.Serve()
	os.Exit(m.Run())
}

// A session is an engine on a module, and the events of its last query.
type session struct {
	*testing.T
	*engine.Engine
	dir    string
	store  *store.Store
	events []engine.Event
}

func open(t *testing.T, archive string) *session {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	s := &session{T: t, dir: projecttest.Module(t, "-- go.mod --\nmodule example.com/m\n\ngo 1.26\n"+archive)}
	var err error
	if s.store, err = store.Open(filepath.Join(t.TempDir(), "store.db")); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.store.Close() })
	s.restart()
	return s
}

// restart opens another engine on the same module and store, as the next 'gomut run' would.
func (s *session) restart() { s.reopen(engine.Options{Operators: "arithmetic"}) }

func (s *session) reopen(o engine.Options) {
	o.Dir, o.Store = s.dir, s.store
	e, err := engine.Open(o, func(e engine.Event) { s.events = append(s.events, e) })
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = e.Close() })
	s.Engine = e
}

// expect runs a query. Verdicts lists each mutant's function and status, and phases those that the run went through.
func (s *session) expect(q engine.Query, verdicts, phases string) *result.Report {
	s.Helper()
	s.events = nil
	report, err := s.Engine.Run(s.Context(), q)
	if err != nil {
		s.Fatal(err)
	}
	var got, began []string
	for _, m := range report.Mutants {
		got = append(got, m.Function+"="+string(m.Status)+map[bool]string{true: "(reused)"}[m.Reused])
	}
	for _, event := range s.events {
		if event, ok := event.(engine.Began); ok {
			began = append(began, event.Phase)
		}
	}
	if strings.Join(got, " ") != verdicts || phases != "" && strings.Join(began, " ") != phases {
		s.Errorf("got %s after %s; want %s after %s", got, began, verdicts, phases)
	}
	return report
}

func only(glob string) engine.Query {
	return engine.Query{Selection: selection.Options{Include: []string{glob}}}
}

const twoPackages = `-- a/one.go --
package a

func One(n int) int { return n + 1 }
-- a/two.go --
package a

func Two(n int) int { return n + 2 }
-- a/a_test.go --
package a

import "testing"

func TestOne(t *testing.T) {
	if Two(1); One(1) != 2 {
		t.Fail()
	}
}
-- b/b.go --
package b

func Three(n int) int { return n + 3 }
-- b/b_test.go --
package b

import "testing"

func TestThree(t *testing.T) { Three(1) }
`

func TestALaterQueryRedoesOnlyWhatIsNew(t *testing.T) {
	s := open(t, twoPackages)
	s.expect(only("a/one.go"), "One=killed", "load build probe judge")
	s.expect(only("a/two.go"), "Two=survived", "load judge")
	s.expect(engine.Query{}, "One=killed(reused) Two=survived(reused) Three=survived", "load build probe judge")

	projecttest.Write(t, s.dir, "-- b/b_test.go --\npackage b\n\nimport \"testing\"\n\nfunc TestThree(t *testing.T) {\n\tif Three(1) != 4 {\n\t\tt.Fail()\n\t}\n}\n")
	s.Changed()
	s.expect(engine.Query{}, "One=killed(reused) Two=survived(reused) Three=killed", "load build probe judge")

	// The change has left the other package's binary as it was.
	fresh := only("a/*")
	fresh.Fresh = true
	s.expect(fresh, "One=killed Two=survived", "load probe judge")
}

// The test fails once when a file appears, and removes it. It does so in a way that the store does not track.
const turnsFlaky = `-- a.go --
package m

func One(n int) int { return n + 1 }
-- b.go --
package m

func Two(n int) int { return n + 2 }
-- a_test.go --
package m

import (
	"os"
	"syscall"
	"testing"
)

func TestBoth(t *testing.T) {
	var stat syscall.Stat_t
	if One(1) != 2 || Two(1) != 3 || syscall.Stat(os.Getenv("TRIGGER"), &stat) == nil && syscall.Unlink(os.Getenv("TRIGGER")) == nil {
		t.Fail()
	}
}
`

func TestStoredKillsFallWhenTheirTestProvesFlaky(t *testing.T) {
	if os.PathSeparator != '/' {
		t.Skip("the subject calls syscall.Stat")
	}
	trigger := filepath.Join(t.TempDir(), "trigger")
	t.Setenv("TRIGGER", trigger)
	s := open(t, turnsFlaky)
	// With more workers, a failure that follows a write to a shared place would be taken for a clash between them.
	options := engine.Options{Operators: "arithmetic", Workers: 1, AllowWrite: []string{filepath.Dir(trigger)}}
	s.reopen(options)
	s.expect(only("a.go"), "One=killed", "")
	if err := os.WriteFile(trigger, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	s.reopen(options)
	report := s.expect(engine.Query{}, "One=undecided Two=undecided", "")
	if !slices.ContainsFunc(report.Notices, func(n result.Notice) bool { return n.Code == result.CodeFlakyTest }) {
		t.Errorf("got the notices %q", report.Notices)
	}
	s.reopen(options)
	s.expect(only("a.go"), "One=killed", "")
}

const slowSuite = `-- a.go --
package m

func Checked(n int) int { return n + 1 }

func Unchecked(n int) int { return n + 2 }
-- a_test.go --
package m

import (
	"testing"
	"time"
)

func TestQuick(t *testing.T) {
	if Unchecked(1); Checked(1) != 2 {
		t.Fail()
	}
}

func TestSlow(t *testing.T) {
	for began := time.Now(); time.Since(began) < 1500*time.Millisecond; {
	}
	Unchecked(1)
}
`

func TestARunThatIsCutShortGoesOnFromThere(t *testing.T) {
	s := open(t, slowSuite)
	first, err := s.Engine.Run(s.Context(), engine.Query{MaxTime: time.Nanosecond})
	if err != nil {
		t.Fatal(err)
	}
	// The run ends with its first verdict. That is the kill, unless the machine is so busy that the slow test ends sooner.
	checked, unchecked := first.Mutants[0].Status, first.Mutants[1].Status
	next, isCut := map[[2]result.Status]string{
		{result.Killed, result.Undecided}:   "Checked=killed(reused) Unchecked=survived",
		{result.Undecided, result.Survived}: "Checked=killed Unchecked=survived(reused)",
	}[[2]result.Status{checked, unchecked}]
	if !isCut {
		t.Fatalf("got %s and %s, want one of them undecided", checked, unchecked)
	}
	s.restart()
	s.expect(engine.Query{MaxTime: time.Nanosecond}, next, "")
}

// The tests of user judge the mutants of lib too, and are the only ones to check Three.
const libAndUser = `-- lib/lib.go --
package lib

func One(n int) int { return n + 1 }

func Two(n int) int { return n + 2 }

func Three(n int) int { return n + 3 }
-- lib/lib_test.go --
package lib

import "testing"

func TestRuns(t *testing.T) { One(1); Two(1) }
-- user/user_test.go --
package user

import (
	"testing"

	"example.com/m/lib"
)

func TestThree(t *testing.T) {
	if lib.Two(1); lib.Three(1) != 4 {
		t.Fail()
	}
}
`

func TestASuiteThatHasNotChangedIsBuiltOnlyForATrial(t *testing.T) {
	s := open(t, libAndUser)
	expectBuilt := func(want ...string) {
		t.Helper()
		if got := s.Built(); !slices.Equal(got, want) {
			t.Errorf("built %q, want %q", got, want)
		}
	}
	s.expect(engine.Query{}, "One=survived Two=survived Three=killed", "")
	expectBuilt("example.com/m/lib", "example.com/m/user")

	projecttest.Write(t, s.dir, "-- lib/more_test.go --\npackage lib\n\nimport \"testing\"\n\nfunc TestOne(t *testing.T) {\n\tif One(1) != 2 {\n\t\tt.Fail()\n\t}\n}\n")
	s.restart()
	s.expect(engine.Query{}, "One=killed Two=survived(reused) Three=killed(reused)", "")
	expectBuilt("example.com/m/lib")
}

func TestASuiteWithAStoredProfileIsBuiltWhenATrialNeedsIt(t *testing.T) {
	s := open(t, libAndUser+"-- lib/four.go --\npackage lib\n\nfunc Four(n int) int { return n + 4 }\n")
	s.expect(only("lib/four.go"), "Four=not-covered", "load build probe judge")
	s.restart()
	s.expect(engine.Query{}, "Four=not-covered(reused) One=survived Two=survived Three=killed", "")
	if slices.Contains(s.events, engine.Event(engine.Began{Phase: "probe"})) {
		t.Error("a suite was probed again")
	}
}

// The functions of base come first in a binary that tracks them, and so shift the numbers of all the others.
const trackedOrNot = `-- base/base.go --
package base

func Same(n int) int { return n }

func A() {}

func B() {}
-- top/one.go --
package top

func One(n int) int { return n + 1 }
-- top/two.go --
package top

import "example.com/m/base"

func Two(n int) int { return base.Same(n) + 2 }

func want() int { return 3 }
-- base/base_test.go --
package base
-- top/top_test.go --
package top

import (
	"testing"
	"time"
)

func TestTwo(t *testing.T) {
	time.Sleep(250 * time.Millisecond)
	if want() > 0 && Two(1) != want() {
		t.Fail()
	}
}
`

func TestAStoredProfileIsNotUsedWithFunctionsNumberedOtherwise(t *testing.T) {
	s := open(t, trackedOrNot)
	s.expect(only("top/one.go"), "One=not-covered", "")
	s.reopen(engine.Options{Operators: "arithmetic", Patterns: []string{"./top"}})
	s.expect(only("top/two.go"), "Two=killed", "")

	projecttest.Write(t, s.dir, "-- top/two.go --\npackage top\n\nimport \"example.com/m/base\"\n\n"+
		"func Two(n int) int { return base.Same(n) + 2 }\n\nfunc want() int { return 0 }\n")
	s.restart()
	s.expect(only("top/two.go"), "Two=not-covered", "")
}

const usesUntested = `-- q/q.go --
package q

func Clamp(n int) int { return n }

func Other(n int) int { return n + 1 }
-- p/p.go --
package p

import "example.com/m/q"

func F(n int) int { return q.Clamp(n + 1) }
-- p/p_test.go --
package p

import "testing"

func TestF(t *testing.T) {
	if F(1) != 2 {
		t.Fail()
	}
}
`

func TestAVerdictThatStandsRestsOnTheFunctionsThatWereNotTracked(t *testing.T) {
	s := open(t, usesUntested)
	s.expect(only("p/*"), "F=killed", "")
	projecttest.Write(t, s.dir, "-- p/more.go --\npackage p\n\nfunc More() {}\n")
	s.restart()
	s.expect(engine.Query{}, "F=killed(reused) Other=not-covered", "")
	projecttest.Write(t, s.dir, "-- q/q.go --\npackage q\n\nfunc Clamp(n int) int { return max(n, 2) }\n\nfunc Other(n int) int { return n + 1 }\n")
	s.restart()
	s.expect(engine.Query{}, "F=survived Other=not-covered(reused)", "")
}
