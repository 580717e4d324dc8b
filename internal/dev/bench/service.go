package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
)

// service measures a sample of a suite that is slow to start: with one process for each core, and as gomut schedules it by default.
func (b *bench) service() error {
	fmt.Println("| Flags | Mutants | Detected | Wall |\n|---|---|---|---|")
	for _, flags := range [][]string{{"--workers", "2"}, {"--workers", "0"}} {
		dir, err := os.MkdirTemp(b.dir, "service")
		if err = cmp.Or(err, os.CopyFS(dir, os.DirFS("testdata/service"))); err != nil {
			return err
		}
		wall, rep, err := b.judge(dir, append(flags, "--sample", "40")...)
		if err != nil {
			return err
		}
		s := rep.Summary
		fmt.Printf("| %s | %d of %d | %d | %.0f s |\n", strings.Join(flags, " "), s.Total, s.Sample.Generated, s.Detected(), wall)
	}
	return nil
}
