package progress

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

func mutant(v result.Verdict) *result.Mutant {
	return &result.Mutant{ID: "m1", File: "a.go", Line: 3, Column: 7, Description: "< becomes <=", Verdict: v}
}

// record plays a run on a fake clock and returns what it printed.
func record(t *testing.T, mode Mode, play func(*Reporter)) string {
	var out strings.Builder
	synctest.Test(t, func(*testing.T) {
		r := New(&out, mode)
		play(r)
		r.Close()
		r.Close()
	})
	return out.String()
}

func slowRun(r *Reporter) {
	r.Phase("build")
	time.Sleep(12300 * time.Millisecond)
	r.Listen(engine.Tried{Activity: "rebuilding", Wall: time.Second})
	r.Notice("TestX is \x1b[2Jflaky\nat times")
	r.Phase("judge")
	r.Start(150)
	r.Expect(90 * time.Second)
	for range 50 {
		r.Judged(mutant(result.Verdict{Status: result.Survived, Reused: true}))
	}
	for range 100 {
		time.Sleep(990 * time.Millisecond)
		r.Judged(mutant(reporttest.Caught("TestX")))
	}
}

func TestPlain(t *testing.T) {
	reporttest.Equal(t, record(t, Auto, slowRun), `gomut: build: 10s so far
gomut: note: TestX is \x1b[2Jflaky
gomut:   | at times
gomut: build: 12.3s
gomut: 150 mutants to judge
gomut: that will take about 1m30s
gomut: judge: 60/150, 1m30s left, 50 survived, 10 detected, 1/s
gomut: judge: 80/150, 1m10s left, 50 survived, 30 detected, 1/s
gomut: judge: 120/150, 30s left, 50 survived, 70 detected, 1/s
gomut: judge: 1m39s, 150 mutants
`)
}

func TestVerboseAndQuiet(t *testing.T) {
	reporttest.Contains(t, record(t, Verbose, slowRun), "gomut:     1.00 s  rebuilding (1)\n", "gomut: a.go:3:7: killed/test-failed: < becomes <= [m1]\n")
	reporttest.Equal(t, record(t, Quiet, slowRun), "")
}

func TestInterruptedMutantsAreNotProgress(t *testing.T) {
	reporttest.Contains(t, record(t, Plain, func(r *Reporter) {
		r.Start(2)
		r.Judged(mutant(reporttest.Caught("TestX")))
		r.Judged(mutant(result.Verdict{Status: result.Undecided, Reason: result.Interrupted}))
	}), "judge: 0.0s, stopped at 1 of 2 mutants\n")
}

func TestFancyBoundsSurvivorsFromManyWorkers(t *testing.T) {
	var out strings.Builder
	r := New(&out, Fancy)
	r.Start(400)
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for range 100 {
				r.Judged(mutant(reporttest.Missed(result.NotCaught)))
			}
		})
	}
	workers.Wait()
	r.Notice("last words")
	r.Close()
	reporttest.Equal(t, strings.Count(out.String(), "a.go:3:7: survived: < becomes <=\n"), liveSurvivors)
	reporttest.Contains(t, out.String(), "more survivors are left to the report\n", "note: last words\n", ", 400 mutants\n")
}

func TestFrameFitsTheTerminal(t *testing.T) {
	s := tally{name: "judge", elapsed: 10 * time.Second, total: 4000, ran: 1000, counts: result.Counts{Total: 1000, Killed: 900, Survived: 100}}
	reporttest.Equal(t, frame(s, 80, terminal.Style{}), "⠋ judge ██░░░░░░ 1,000/4,000 · 30s left · 100 survived · 900 detected · 100/s")
	for width := 4; width < 200; width++ {
		if line := frame(s, width, terminal.Style{}); utf8.RuneCountInString(line) >= width {
			t.Errorf("%q does not fit %d columns", line, width)
		}
	}
}

func TestRoughly(t *testing.T) {
	reporttest.Equal(t, fmt.Sprintln(roughly(time.Millisecond), roughly(620*time.Second), roughly(80*time.Minute)), "1s 10m 1h20m\n")
}

func TestMode(t *testing.T) {
	var mode Mode
	reporttest.Equal(t, mode.UnmarshalText([]byte("plain")), nil)
	reporttest.Equal(t, mode, Plain)
	reporttest.Contains(t, fmt.Sprint(mode.UnmarshalText([]byte("loud"))), `"loud": use auto, fancy, plain, verbose or quiet`)
}
