package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/result"
)

// floor compares the time of a run with the floor: the least that any tool can take which starts a process for each mutant. The
// floor is one build and one run of the suite, plus work that the workers share: an empty start of the test binary for each
// mutant that a test reaches, a run of the suite for each not-caught survivor, and 0.1 s for each timeout.
func (b *bench) floor() error {
	fmt.Println("| Subject | Mutants | Wall | Mutants/s | Floor | Ratio | Older gomut | Detected or not differs |\n|---|---|---|---|---|---|---|---|")
	for _, name := range b.chosen("text/tabwriter", "encoding/csv", kong) {
		warm, err1 := b.copyOf(name)
		plain, err2 := b.copyOf(name)
		_, err3 := b.time(warm, "go", "test", "-c", "-o", testBinary(warm)) // builds the dependencies
		build, err4 := b.time(plain, "go", "test", "-c", "-o", testBinary(plain))
		suite, err5 := b.medianTime(21, plain, testBinary(plain))
		start, err6 := b.medianTime(101, plain, testBinary(plain), "-test.run=^$")
		this, older, err7 := b.judgeByTurns(name)
		if err := cmp.Or(err1, err2, err3, err4, err5, err6, err7); err != nil {
			return err
		}
		wall, rep := this.median(), this.report
		s := rep.Summary
		shared := start*float64(s.Detected()+s.Survived) + 0.1*float64(s.Timeout)
		for _, m := range rep.Mutants {
			if m.Reason == result.NotCaught {
				shared += suite
			}
		}
		floor := build + suite + shared/workers
		comparison := " | "
		if older.report != nil {
			comparison = fmt.Sprintf("%.2f s | %s", older.median(), differences(older.report, rep))
		}
		fmt.Printf("| %s | %d | %.2f s | %.0f | %.1f s | %.2f | %s |\n", name, s.Total, wall, float64(s.Total)/wall, floor, wall/floor, comparison)
	}
	return nil
}

// A series is one gomut's runs on one subject.
type series struct {
	gomut  string
	walls  []float64
	report *result.Report
}

func (s series) median() float64 { return median(s.walls) }

// judgeByTurns runs this gomut and the older one, if there is one, on new copies of a subject. The time of a short run varies a
// lot with the machine's load, so the two take turns for a minute or nine rounds, whichever ends first.
func (b *bench) judgeByTurns(name string) (this, older series, err error) {
	this.gomut, older.gomut = b.gomut, b.corpus.older
	for began := time.Now(); len(this.walls) < 9 && time.Since(began) < time.Minute; {
		for _, s := range []*series{&this, &older} {
			if s.gomut == "" {
				continue
			}
			dir, err := b.copyOf(name)
			if err != nil {
				return this, older, err
			}
			runner := *b
			runner.gomut = s.gomut
			wall, rep, err := runner.judge(dir, ".")
			if err != nil {
				return this, older, err
			}
			s.walls, s.report = append(s.walls, wall), rep
		}
	}
	return this, older, nil
}

// idle measures what schemata cost while no mutant is active.
func (b *bench) idle() error {
	fmt.Println("| Subject | Plain | With schemata | Ratio |\n|---|---|---|---|")
	for _, name := range b.chosen("compress/flate", "regexp/syntax") {
		dir, err := b.copyOf(name)
		if err != nil {
			return err
		}
		mutated := filepath.Join(dir, "schemata.test")
		_, err1 := b.time(dir, "go", "test", "-c", "-o", testBinary(dir))
		_, err2 := b.time(dir, "go", "test", "-c", "-o", mutated, "-toolexec="+gocmd.Quote(b.gomut, wrapflag.Option),
			"-gcflags="+wrapflag.Instruction{Build: b.dir, Operators: "default"}.Flag())
		plain, err3 := b.medianTime(5, dir, testBinary(dir), "-test.short")
		idle, err4 := b.medianTime(5, dir, mutated, "-test.short")
		if err := cmp.Or(err1, err2, err3, err4); err != nil {
			return err
		}
		fmt.Printf("| %s | %.2f s | %.2f s | %.2f |\n", name, plain, idle, idle/plain)
	}
	return nil
}
