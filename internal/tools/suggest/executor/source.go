package executor

import (
	"embed"
	"io/fs"
)

//go:embed protocol.go serve.go evaluate.go observe.go encode.go digest.go record.go seal_linux.go seal_other.go
var sources embed.FS

// Sources returns the files that are compiled into the user's test binary.
func Sources() fs.FS { return sources }
