// Command sweep tries every operator on the standard library. It is too slow for the test suite.
//
//	go run ./internal/dev/sweep [flags] [packages]
//
// It compiles each package through the wrapper, runs its short tests with no mutant active, and
// type-checks a sample of the patches. It exits 1 if it finds a fault.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/cli/self"
)

type options struct {
	checks  []string
	sample  int
	seed    uint64
	workers int
}

func main() {
	self.Serve()
	var opts options
	checks := flag.String("checks", "compile,test,patches", "what to do, from compile, test, probe (test with every schema running) and patches")
	flag.IntVar(&opts.sample, "sample", 3, "patches to type-check for each operator in each package")
	flag.Uint64Var(&opts.seed, "seed", 1, "seed of that sample")
	flag.IntVar(&opts.workers, "workers", 2, "packages at a time")
	flag.Parse()
	opts.checks = strings.Split(*checks, ",")

	total, err := run(opts, flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "sweep:", err)
		os.Exit(2)
	}
	fmt.Print(total)
	if !total.holds() {
		os.Exit(1)
	}
}

func run(opts options, patterns []string) (tally, error) {
	for _, check := range opts.checks {
		if !slices.Contains([]string{"compile", "test", "probe", "patches"}, check) {
			return tally{}, fmt.Errorf("unknown check %q; see -help", check)
		}
	}
	if len(patterns) == 0 {
		patterns = []string{"std"}
	}
	lib, err := loadLibrary(patterns)
	if err != nil {
		return tally{}, err
	}
	w, err := newWrapper()
	if err != nil {
		return tally{}, err
	}
	var (
		total   tally
		lock    sync.Mutex
		workers errgroup.Group
	)
	workers.SetLimit(max(opts.workers, 1))
	for _, p := range lib.subjects {
		workers.Go(func() error {
			t := opts.sweep(lib, w, p)
			lock.Lock()
			defer lock.Unlock()
			total.add(t)
			_, err := fmt.Fprintln(os.Stderr, strings.Join(slices.Concat([]string{p.ImportPath}, t.faults, t.notes), "\n\t"))
			return err
		})
	}
	err = workers.Wait()
	return total, err
}

func (o options) sweep(lib library, w wrapper, p *listedPackage) tally {
	t := tally{packages: 1}
	asked := func(check string) bool { return slices.Contains(o.checks, check) }
	if asked("compile") || asked("patches") {
		in, mutants, err := lib.analyze(p)
		if err != nil {
			t.fault("%s: %v", p.ImportPath, err)
			return t
		}
		if asked("compile") {
			t.add(w.compile(p, mutants))
		}
		if asked("patches") {
			t.add(findDuplicates(mutants))
			t.add(checkPatches(in, sample(mutants, o.sample, o.seed)))
		}
	}
	if asked("test") {
		t.add(w.test(p, false))
	}
	if asked("probe") {
		t.add(w.test(p, true))
	}
	return t
}
