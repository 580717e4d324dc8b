package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/terminal"
	"github.com/gomut/gomut/internal/tools/session"
)

type tryCmd struct {
	Patch    string   `arg:"" help:"A unified diff against the files as they are now; - is stdin."`
	Packages []string `arg:"" optional:"" help:"The packages whose tests judge it (default ./...)."`

	Judge judgeFlags `embed:""`
	Store string     `hidden:"" help:"It stores nothing, but scripts pass one store to all commands."`
}

func (*tryCmd) Help() string {
	return `It exits 0 if the tests detect the change, 1 if they do not, and 2 if it does not apply or compile. Your files stay untouched.

Examples:

  gomut try fault.patch
  git show -R COMMIT -- '*.go' ':!*_test.go' | gomut try -`
}

func (c *tryCmd) Run(ctx context.Context, env *environment) error {
	patch, source := env.stdin, "stdin"
	if c.Patch != "-" {
		file, err := os.Open(c.Patch)
		if err != nil {
			return fault.Usage(result.CodeBadDiff, "cannot read the patch: %w", err)
		}
		defer file.Close()
		patch, source = file, c.Patch
	}
	o := engine.Options{Dir: env.dir, Patterns: c.Packages, TestFlags: env.testFlags, Version: version()}
	c.Judge.apply(&o)
	var verdict result.Verdict
	err := withSession(env, o, c.Judge.Progress, func(s *session.Session, _ *progress.Reporter) (err error) {
		verdict, err = s.Try(ctx, patch, source)
		return err
	})
	if err != nil {
		return err
	}
	return writeTried(env.stdout, verdict)
}

// writeTried prints the verdict on the user's patch. It returns an error, which sets the exit code, unless the patch was
// detected.
func writeTried(w io.Writer, v result.Verdict) error {
	switch {
	case v.Status.Detected():
		_, err := fmt.Fprintln(w, terminal.Block(fmt.Sprintf("Detected (%s) by %s:\n\n%s", v.Label(), finding.TestName(v.KilledBy), v.Output)))
		return err
	case v.Status == result.Survived:
		fmt.Fprintln(w, "Not detected (survived): all tests pass with the patch.")
	case v.Status == result.NotCovered:
		fmt.Fprintln(w, "Not detected (not-covered): no test links the changed code.")
	default:
		return fmt.Errorf("the patch has no verdict (%s): %s\n%s", v.Label(), v.Note, v.Output)
	}
	return fault.CheckFailed(result.CodeNotDetected, "no test notices the change; write one that fails with it")
}
