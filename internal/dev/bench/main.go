// Command bench measures the figures in docs/performance.md. Run it from the repository's root, on an idle machine:
//
//	go run ./internal/dev/bench [-subjects csv,kong] [peers] [floor] [idle] [incremental] [service] [scale]
//	go run ./internal/dev/bench -older GOMUT [-sample N] corpus early CHECKOUT...
//	go run ./internal/dev/bench [-sample N] loop audit CHECKOUT...
//
// The parts that take checkouts measure real repositories, and run only when they are named.
// With -older, floor measures that gomut too.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/trial/scratch"
)

type part struct {
	name    string
	measure func(*bench) error
}

func main() {
	log.SetFlags(0)
	only := flag.String("subjects", "", "only these `names`, with commas")
	var c corpus
	flag.StringVar(&c.older, "older", "", "the `executable` of another gomut to compare with")
	flag.IntVar(&c.sample, "sample", 200, "the `number` of mutants to draw from each checkout, or of its functions to edit")
	flag.Parse()
	if err := run(strings.FieldsFunc(*only, func(r rune) bool { return r == ',' }), c, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(subjects []string, c corpus, args []string) (err error) {
	parts := []part{
		{"peers", (*bench).peers}, {"floor", (*bench).floor}, {"idle", (*bench).idle},
		{"incremental", (*bench).incremental}, {"service", (*bench).service}, {"scale", (*bench).scale},
	}
	var names []string
	if len(args) > 0 {
		parts = append(parts, part{"corpus", (*bench).compareOnCorpus}, part{"early", (*bench).earlyOnCorpus}, part{"loop", (*bench).loop}, part{"audit", (*bench).audit})
	}
	for _, arg := range args {
		if slices.ContainsFunc(parts, func(p part) bool { return p.name == arg }) {
			names = append(names, arg)
		} else if _, err := os.Stat(filepath.Join(arg, "go.mod")); err != nil {
			return fmt.Errorf("%q is neither a part nor a checkout; 'go doc ./internal/dev/bench' lists the parts", arg)
		} else if arg, err = filepath.Abs(arg); err == nil {
			c.checkouts = append(c.checkouts, arg)
		}
	}
	if len(names) == 0 && len(c.checkouts) > 0 {
		return errors.New("name a part to run on the checkouts: corpus, early, loop or audit")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := &bench{ctx: ctx, subjects: subjects, corpus: c, suiteTimes: map[string]float64{}}
	if b.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, scratch.Remove(b.dir)) }()
	b.gomut = filepath.Join(b.dir, "gomut")
	if _, err := b.time(".", "go", "build", "-o", b.gomut, "./cmd/gomut"); err != nil {
		return err
	}
	for _, p := range parts {
		if len(names) == 0 || slices.Contains(names, p.name) {
			fmt.Printf("\n## %s\n\n", p.name)
			if err := p.measure(b); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
		}
	}
	return nil
}
