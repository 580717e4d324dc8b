//go:build gomut_injected

package live

import _ "unsafe"

// Package runtime defines both functions, so they link even where package syscall is absent.

//go:linkname environ syscall.runtime_envs
func environ() []string

//go:linkname runtimeExit syscall.Exit
func runtimeExit(code int)

// Variables are initialised, and so the driver is found, before this runs.
func init() {
	exit = runtimeExit
	selectMutant(environ())
}
