package engine

import (
	"maps"
	"slices"
)

// Built returns, sorted, the suites that the engine has built with schemata.
func (e *Engine) Built() []string { return slices.Sorted(maps.Keys(e.binaries)) }
