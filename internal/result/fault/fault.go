// Package fault gives an error its stable code, and the exit code that gomut ends with.
package fault

import (
	"context"
	"errors"
	"fmt"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// Scripts depend on the exit codes, so they must not change.
const (
	exitOK          = 0
	exitCheckFailed = 1
	exitUsage       = 2
	exitBaseline    = 3
	exitUnfinished  = 4
	exitInterrupted = 130
)

// A coded is an error with its stable code and its exit code.
type coded struct {
	error
	code result.Code
	exit int
}

func (c coded) Unwrap() error { return c.error }

// CheckFailed is [fmt.Errorf] for a gate that does not hold, or a disagreement that verify or emi found.
func CheckFailed(code result.Code, format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), code, exitCheckFailed}
}

// Usage is [fmt.Errorf] for wrong usage or configuration.
func Usage(code result.Code, format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), code, exitUsage}
}

// Baseline is [fmt.Errorf] for unmutated code that does not build, or whose tests fail.
func Baseline(code result.Code, format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), code, exitBaseline}
}

// HasCode reports whether err was made by this package, or wraps an error that was.
func HasCode(err error) bool {
	_, ok := errors.AsType[coded](err)
	return ok
}

// Code returns the stable code of err, or "" if err is nil.
func Code(err error) result.Code { return classify(err).code }

// ExitCode returns the exit code that err calls for.
func ExitCode(err error) int { return classify(err).exit }

// Message returns err as it is shown to people: with its code, and without anything that a terminal would act on.
func Message(err error) string { return terminal.Block(Code(err).Label(err.Error())) }

// classify finds the codes for an error. If it wraps several coded errors, the outermost counts, and if none, the run is
// unfinished. An interrupt outranks every code, since it is the cause of whatever else then failed.
func classify(err error) coded {
	if err == nil {
		return coded{exit: exitOK}
	}
	if errors.Is(err, context.Canceled) {
		return coded{err, result.CodeInterrupted, exitInterrupted}
	}
	if c, ok := errors.AsType[coded](err); ok {
		return c
	}
	return coded{err, result.CodeUnfinished, exitUnfinished}
}
