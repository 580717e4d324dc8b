// Command bench measures the figures in docs/performance.md. Run it from the repository's root, on an idle machine:
//
//	go run ./internal/dev/bench [-subjects csv,kong] [peers] [floor] [idle] [incremental] [service] [scale]
package main

import (
	"cmp"
	"context"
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
	flag.Parse()
	if err := run(strings.FieldsFunc(*only, func(r rune) bool { return r == ',' }), flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(subjects, names []string) (err error) {
	parts := []part{
		{"peers", (*bench).peers}, {"floor", (*bench).floor}, {"idle", (*bench).idle},
		{"incremental", (*bench).incremental}, {"service", (*bench).service}, {"scale", (*bench).scale},
	}
	for _, name := range names {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			return fmt.Errorf("no part %q; 'go doc ./internal/dev/bench' lists them", name)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := &bench{ctx: ctx, subjects: subjects}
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
