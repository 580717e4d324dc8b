package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/result"
)

// floor sets a run on the default operators against the least that a process for each mutant can cost.
func (b *bench) floor() error {
	fmt.Println("| Subject | Mutants | Wall | Mutants/s | Floor | Ratio | Older gomut | Detected or not differs |\n|---|---|---|---|---|---|---|---|")
	for _, name := range b.chosen("text/tabwriter", "encoding/csv", kong) {
		warm, err1 := b.copyOf(name)
		plain, err2 := b.copyOf(name)
		mutated, err3 := b.copyOf(name)
		_, err4 := b.time(warm, "go", "test", "-c", "-o", testBinary(warm)) // builds the dependencies
		build, err5 := b.time(plain, "go", "test", "-c", "-o", testBinary(plain))
		suite, err6 := b.median(21, plain, testBinary(plain))
		start, err7 := b.median(101, plain, testBinary(plain), "-test.run=^$")
		wall, rep, err8 := b.judge(mutated, ".")
		if err := cmp.Or(err1, err2, err3, err4, err5, err6, err7, err8); err != nil {
			return err
		}
		s := rep.Summary
		shared := start*float64(s.Detected()+s.Survived) + 0.1*float64(s.Timeout)
		for _, m := range rep.Mutants {
			if m.Reason == result.NotCaught {
				shared += suite
			}
		}
		floor := build + suite + shared/workers
		older, err := b.olderOn(name, rep)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %.1f s | %.0f | %.1f s | %.2f | %s |\n", name, s.Total, wall, float64(s.Total)/wall, floor, wall/floor, older)
	}
	return nil
}

// olderOn returns the two cells that compare a report with the older gomut's run on the same subject.
func (b *bench) olderOn(name string, rep *result.Report) (string, error) {
	if b.corpus.older == "" {
		return " | ", nil
	}
	dir, err := b.copyOf(name)
	if err != nil {
		return "", err
	}
	older := *b
	older.gomut = b.corpus.older
	wall, before, err := older.judge(dir, ".")
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%.1f s | %s", wall, differences(before, rep)), nil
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
		plain, err3 := b.median(5, dir, testBinary(dir), "-test.short")
		idle, err4 := b.median(5, dir, mutated, "-test.short")
		if err := cmp.Or(err1, err2, err3, err4); err != nil {
			return err
		}
		fmt.Printf("| %s | %.2f s | %.2f s | %.2f |\n", name, plain, idle, idle/plain)
	}
	return nil
}
