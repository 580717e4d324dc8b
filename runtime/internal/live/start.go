//go:build gomut_injected

package live

import _ "unsafe"

// Package runtime defines both functions, so they link even where package syscall is absent.

//go:linkname environ syscall.runtime_envs
func environ() []string

//go:linkname runtimeExit syscall.Exit
func runtimeExit(code int)

// Go initialises variables before it runs init, so findDriver (see driver.go) has already run, if the binary has it.
func init() {
	exit = runtimeExit
	selectMutant(environ())
}
