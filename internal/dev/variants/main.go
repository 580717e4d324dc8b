// Command variants runs 'gomut emi' on real packages, as a check of gomut itself. It is too slow for the test suite.
//
//	go run ./internal/dev/variants [-variants N] [-seed N] [packages]
//
// It fails if fewer than 99% of the variants compile, or if it finds a defect. With a released compiler, a defect is most
// likely a false alarm of gomut's.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/cli/self"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/tools/emi"
)

func main() {
	self.Serve()
	o := emi.Options{TestFlags: []string{"-short"}}
	flag.IntVar(&o.Variants, "variants", 500, "variants over all packages")
	flag.Uint64Var(&o.Seed, "seed", 1, "seed of the variants")
	flag.StringVar(&o.Out, "out", "gomut-emi", "directory for defects")
	flag.Parse()
	if o.Patterns = flag.Args(); len(o.Patterns) == 0 {
		// Their tests are quick, use no network and write no files.
		o.Patterns = []string{"encoding/base32", "encoding/csv", "go/constant", "go/scanner", "text/scanner", "text/template/parse"}
	}
	if err := measure(o); err != nil {
		fmt.Fprintln(os.Stderr, "variants:", err)
		os.Exit(fault.ExitCode(err))
	}
}

func measure(o emi.Options) (err error) {
	if o.Dir, err = os.Getwd(); err != nil {
		return err
	}
	if o.Self, err = os.Executable(); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	reporter := progress.New(os.Stderr, progress.Plain)
	o.Progress = reporter
	report, err := emi.Run(ctx, o)
	reporter.Close()
	if report == nil {
		return err
	}
	if err = errors.Join(err, report.Write(os.Stdout), report.Err()); err != nil {
		return err
	}
	if built := report.Total().Built; 100*built < 99*o.Variants {
		return fault.CheckFailed(result.CodeUnfinished, "only %d of %d variants were built; the report's notes say why", built, o.Variants)
	}
	return nil
}
