// Package runtime holds the source of the code that gomut compiles into a user's binary. That code activates a mutant,
// records a probe's marks, counts steps, and chooses and observes the tests.
package runtime

import (
	"embed"
	"io/fs"
)

//go:embed internal/live/*.go internal/harness/*.go
var sources embed.FS

// Sources returns the Go files of the injected packages, internal/live and internal/harness.
// Only package toolexec of the same release knows how to build them.
func Sources() fs.FS { return sources }
