// Package fault marks errors with the exit code that gomut ends with.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// The exit codes are released: scripts depend on them.
const (
	exitOK          = 0
	exitFinding     = 1
	exitUsage       = 2
	exitBaseline    = 3
	exitUnfinished  = 4
	exitInterrupted = 130
)

type coded struct {
	error
	code int
}

func (c coded) Unwrap() error { return c.error }

// Finding is [fmt.Errorf] for a failed gate or a disagreement that a check found.
func Finding(format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), exitFinding}
}

// Usage is [fmt.Errorf] for wrong usage or configuration.
func Usage(format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), exitUsage}
}

// Baseline is [fmt.Errorf] for unmutated code that does not build, or whose tests fail.
func Baseline(format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), exitBaseline}
}

// IsMarked reports whether err has an exit code of its own.
func IsMarked(err error) bool {
	_, ok := errors.AsType[coded](err)
	return ok
}

// ExitCode returns the code for err. The outermost mark counts, but an interrupt
// outranks every mark, since it is the cause of whatever else then failed.
func ExitCode(err error) int {
	if err == nil {
		return exitOK
	}
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	if marked, ok := errors.AsType[coded](err); ok {
		return marked.code
	}
	return exitUnfinished
}
