package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gomut/gomut/internal/tools/compare"
)

const gremlins = "github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0"

// peers runs gomut and Gremlins on Gremlins' default operators.
func (b *bench) peers() error {
	install := exec.CommandContext(b.ctx, "go", "install", gremlins)
	install.Env = append(os.Environ(), "GOBIN="+b.dir)
	if out, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("installing Gremlins: %w\n%s", err, out)
	}
	tools := []compare.Tool{
		{Name: "gomut", Executable: b.gomut, Args: []string{"--operators", "arithmetic,boundary,negate,incdec,unary"}},
		{Name: "gremlins", Executable: filepath.Join(b.dir, "gremlins")},
	}
	product, count := 1.0, 0.0
	for _, name := range b.chosen("text/tabwriter", "encoding/csv", kong, "regexp/syntax") {
		dir, err := b.copyOf(name)
		if err != nil {
			return err
		}
		subject := compare.Subject{Name: name, Dir: dir, Target: compare.Target{"."}}
		if err := compare.Warm(b.ctx, subject, compare.ModeManifest); err != nil {
			return err
		}
		rows := make([]compare.Row, len(tools))
		for i, tool := range tools {
			if rows[i], err = compare.Measure(b.ctx, subject, tool, compare.Conditions{Workers: workers}); err != nil {
				return err
			}
		}
		if err := compare.NewReport(rows).WriteMarkdown(os.Stdout); err != nil {
			return err
		}
		if rows[0].Status != compare.StatusOK || rows[1].Status != compare.StatusOK {
			return fmt.Errorf("a tool failed on %s", name)
		}
		if name != "regexp/syntax" { // One expensive test makes this subject untypical.
			product, count = product*rows[1].WallSeconds/rows[0].WallSeconds, count+1
		}
	}
	if count > 0 {
		fmt.Printf("\nGeometric mean of the wall time ratios, without regexp/syntax: %.1f\n", math.Pow(product, 1/count))
	}
	return nil
}
