package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gomut/gomut/internal/result"
)

// incremental measures stored verdicts, shards and --diff on kong.
func (b *bench) incremental() error {
	dir, err := b.copyOf(kong)
	if err != nil {
		return err
	}
	fresh, whole, err1 := b.judge(dir, ".")
	again, reused, err2 := b.judge(dir, ".")
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	fmt.Printf("nothing changed: %.2f s, %.1f%% of a fresh run's %.1f s; %d of %d reused\n", again, 100*again/fresh, fresh, reused.Summary.Reused, whole.Summary.Total)
	return cmp.Or(b.shards(dir, whole), b.diff(dir, whole))
}

// shards measures how evenly shards divide the work, and checks that together they give the verdicts of the whole run.
func (b *bench) shards(dir string, whole *result.Report) error {
	const count = 4
	var (
		slowest, sum float64
		merged       []result.Mutant
	)
	for k := 1; k <= count; k++ {
		wall, rep, err := b.judge(dir, ".", "--fresh", "--shard", fmt.Sprint(k, "/", count))
		if err != nil {
			return err
		}
		slowest, sum, merged = max(slowest, wall), sum+wall, append(merged, rep.Mutants...)
	}
	slices.SortFunc(merged, result.Compare)
	if len(merged) != len(whole.Mutants) {
		return fmt.Errorf("the shards hold %d of %d mutants", len(merged), len(whole.Mutants))
	}
	fmt.Printf("%d shards: the slowest takes %.2f times their mean of %.1f s\n", count, slowest/(sum/count), sum/count)
	for i, m := range whole.Mutants {
		if other := merged[i]; m.ID != other.ID || m.Status != other.Status && (!m.Status.Detected() || !other.Status.Detected()) {
			fmt.Printf("%s:%d: %s is %s in one run, and %s in its shard\n", m.File, m.Line, m.ID, m.Label(), other.Label())
		}
	}
	return nil
}

// diff times 'gomut run --diff' against go test after a one-line edit. It edits the lines of five killed mutants from all over
// the package, one at a time.
func (b *bench) diff(dir string, whole *result.Report) error {
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "Start"}} {
		if _, err := b.time(dir, "git", args...); err != nil {
			return err
		}
	}
	killed := slices.DeleteFunc(slices.Clone(whole.Mutants), func(m result.Mutant) bool { return m.Status != result.Killed || m.Operator != "negate" })
	for _, m := range spread(killed, 5) {
		path := filepath.Join(dir, m.File)
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		edit := func(comment string) error {
			return os.WriteFile(path, slices.Concat(text[:m.Start], []byte(comment), text[m.Start:]), 0o666)
		}
		err1 := edit("/* one */")
		goTest, err2 := b.time(dir, "go", "test", ".")
		err3 := edit("/* other */") // so that neither gains from the other's build
		wall, rep, err4 := b.judge(dir, ".", "--diff", "HEAD")
		if err := cmp.Or(err1, err2, err3, err4, edit("")); err != nil {
			return err
		}
		fmt.Printf("--diff after an edit to %s:%d: %d mutants in %.2f s, %.2f times go test's %.2f s\n", m.File, m.Line, rep.Summary.Total, wall, wall/goTest, goTest)
	}
	return nil
}
