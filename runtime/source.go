// Package runtime holds the code that gomut compiles into a user's binary: mutant selection,
// probe marks, the step count and the test harness.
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
