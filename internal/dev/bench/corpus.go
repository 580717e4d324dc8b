package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/result"
)

// A corpus holds the settings of the benchmark's parts that measure real repositories.
type corpus struct {
	checkouts []string
	older     string // the executable of another gomut, if there is one to compare with
	sample    int
}

// A checkout is a repository under measurement.
type checkout struct {
	name, dir string
	suite     float64 // the seconds that go test takes, once built
}

// openCheckout measures a repository's own tests. That also builds its dependencies, so that no later figure includes them.
func (b *bench) openCheckout(dir string) (c checkout, err error) {
	commit, _ := exec.CommandContext(b.ctx, "git", "-C", dir, "rev-parse", "--short", "HEAD").Output() // It may be no git checkout.
	c = checkout{name: strings.TrimSpace(filepath.Base(dir) + " " + string(commit)), dir: dir}
	if c.suite = b.suiteTimes[dir]; c.suite > 0 {
		return c, nil
	}
	if _, err := b.time(dir, "go", "test", "-run=^$", "./..."); err != nil {
		return c, err
	}
	c.suite, err = b.time(dir, "go", "test", "-count=1", "./...")
	b.suiteTimes[dir] = c.suite
	return c, err
}

// copyOfCheckout copies a checkout into a new directory. The path is new, so the build cache holds nothing for its code.
func (b *bench) copyOfCheckout(checkout string) (string, error) {
	dir, err := os.MkdirTemp(b.dir, "corpus")
	if err == nil {
		_, err = b.time(b.dir, "cp", "-R", checkout+"/.", dir) // os.CopyFS refuses some links.
	}
	return dir, err
}

// judgeCold runs a gomut on a sample, in a new copy of a checkout.
func (b *bench) judgeCold(gomut string, c checkout, sample int, flags ...string) (seconds float64, rep *result.Report, err error) {
	dir, err := b.copyOfCheckout(c.dir)
	if err != nil {
		return 0, nil, err
	}
	args := []string{"run", "--sample", strconv.Itoa(sample), "--seed", "1", "--store", dir + ".db", "--report", "json=" + dir + ".json"}
	if seconds, err = b.time(dir, gomut, append(args, flags...)...); err != nil {
		return 0, nil, err
	}
	rep, err = report.ReadFile(dir + ".json")
	return seconds, rep, err
}

// compareOnCorpus times this gomut and an older one on the same sample of each checkout, both with their default settings.
func (b *bench) compareOnCorpus() error {
	if b.corpus.older == "" {
		return errors.New("name the gomut to compare with by -older")
	}
	fmt.Println("| Repository | `go test` | Older | This | Ratio | Detected or not differs |\n|---|--:|--:|--:|--:|---|")
	logSum, slow := 0.0, 0.0
	for _, dir := range b.corpus.checkouts {
		c, err := b.openCheckout(dir)
		if err != nil {
			return err
		}
		now, after, err1 := b.judgeCold(b.gomut, c, b.corpus.sample)
		then, before, err2 := b.judgeCold(b.corpus.older, c, b.corpus.sample)
		if err := cmp.Or(err1, err2); err != nil {
			return err
		}
		fmt.Printf("| %s | %.1f s | %.1f s | %.1f s | %.1f | %s |\n", c.name, c.suite, then, now, then/now, differences(before, after))
		if c.suite >= 1 {
			logSum, slow = logSum+math.Log(then/now), slow+1
		}
	}
	if slow > 0 {
		fmt.Printf("\nGeometric mean of the ratios, where go test takes 1 s or more: %.1f\n", math.Exp(logSum/slow))
	}
	return nil
}

// differences lists the mutants that are new in after, or that only one of two reports has as detected.
func differences(before, after *result.Report) string {
	var differing []string
	for _, now := range after.Mutants {
		i := slices.IndexFunc(before.Mutants, func(m result.Mutant) bool { return m.ID == now.ID })
		if i < 0 {
			differing = append(differing, now.ID+" is new")
		} else if then := before.Mutants[i]; then.Status.Detected() != now.Status.Detected() {
			differing = append(differing, fmt.Sprintf("%s was %s, is %s", now.ID, then.Label(), now.Label()))
		}
	}
	return cmp.Or(strings.Join(differing, "; "), "none")
}

// earlyOnCorpus measures how many mutants have a final or provisional verdict when a run is stopped after four times as long as
// the repository's own tests take.
func (b *bench) earlyOnCorpus() error {
	const sample, multiple = 200, 4
	fmt.Println("| Repository | `go test` | Stopped after | Final | Provisional | Share |\n|---|--:|--:|--:|--:|--:|")
	for _, dir := range b.corpus.checkouts {
		c, err := b.openCheckout(dir)
		if err != nil {
			return err
		}
		limit := time.Duration(multiple * c.suite * float64(time.Second))
		wall, rep, err := b.judgeCold(b.gomut, c, sample, "--max-time", limit.String())
		if err != nil {
			return err
		}
		final, provisional := rep.Summary.Total-rep.Summary.Undecided, 0
		for _, m := range rep.Mutants {
			if m.Provisional != "" {
				provisional++
			}
		}
		fmt.Printf("| %s | %.1f s | %.0f s | %d | %d | %.0f%% |\n", c.name, c.suite, wall, final, provisional, 100*float64(final+provisional)/float64(rep.Summary.Total))
	}
	return nil
}
