//go:build ignore

// This file can only be compiled as part of a test main, which alone may import testdeps.
// There, gomutDeps takes the place of testdeps.TestDeps.

package harness

import (
	"os"
	"testing/internal/testdeps"

	"github.com/gomut/gomut/internal/wire"
	_ "github.com/gomut/gomut/runtime/internal/live"
)

type gomutDeps struct{ testdeps.TestDeps }

// StopTestLog makes the mutant part of the key of the go command's test cache. That key covers the environment variables
// that are read through package os while the tests run. Package live reads the variable earlier, and without package os, so
// it is read once more here.
func (d gomutDeps) StopTestLog() error {
	os.Getenv(wire.MutantVar)
	return d.TestDeps.StopTestLog()
}
