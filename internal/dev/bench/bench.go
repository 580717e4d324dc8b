package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gomut/gomut/internal/dev/subject"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/result"
)

const (
	workers = 2
	kong    = "github.com/alecthomas/kong"
)

// A bench is one run of the benchmark.
type bench struct {
	ctx        context.Context
	dir, gomut string
	subjects   []string // the last elements of the import paths to measure; empty means all
	corpus     corpus
	suiteTimes map[string]float64 // by checkout
}

// chosen narrows a list of subjects to those asked for.
func (b *bench) chosen(paths ...string) []string {
	return slices.DeleteFunc(paths, func(p string) bool { return len(b.subjects) > 0 && !slices.Contains(b.subjects, path.Base(p)) })
}

// copyOf copies a subject into a new directory, as a module. The path is new, so the build cache holds nothing for its code.
func (b *bench) copyOf(name string) (string, error) {
	dir, err := os.MkdirTemp(b.dir, path.Base(name))
	if err != nil {
		return "", err
	}
	if name == kong {
		return dir, subject.Dependency(b.ctx, ".", name, dir)
	}
	return dir, subject.Standard(b.ctx, name, dir)
}

// time runs a command that must succeed, and returns its wall time in seconds.
func (b *bench) time(dir, program string, args ...string) (float64, error) {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Dir = dir
	began := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s %q: %w\n%s", program, args, err, out)
	}
	return time.Since(began).Seconds(), nil
}

func (b *bench) medianTime(runs int, dir, program string, args ...string) (float64, error) {
	times := make([]float64, runs)
	for i := range times {
		var err error
		if times[i], err = b.time(dir, program, args...); err != nil {
			return 0, err
		}
	}
	return median(times), nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// runArgs returns the arguments of 'gomut run' for the module in dir. The store and the JSON report lie beside dir, and are
// named after it.
func runArgs(dir string, more ...string) []string {
	return append([]string{"run", "--workers", strconv.Itoa(workers), "--store", dir + ".db", "--report", "json=" + dir + ".json"}, more...)
}

func (b *bench) judge(dir string, args ...string) (seconds float64, rep *result.Report, err error) {
	if seconds, err = b.time(dir, b.gomut, runArgs(dir, args...)...); err != nil {
		return 0, nil, err
	}
	rep, err = report.ReadFile(dir + ".json")
	return seconds, rep, err
}

func testBinary(dir string) string { return filepath.Join(dir, "plain.test") }
