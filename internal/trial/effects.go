package trial

import (
	"path/filepath"
	"strings"
)

// Effects are what a trial did beyond its own process and its worker's directories.
// What the system does not let gomut see counts as done.
type Effects struct {
	Children bool // it started another program than its own binary
	RunsGo   bool // one of those was the go command
	// SharesState says that it may have touched something that another worker can see: a port that the
	// system did not pick for it, a server that is not its own, or a file outside its worker's directories.
	SharesState bool
}

func isGo(program string) bool { return strings.TrimSuffix(filepath.Base(program), ".exe") == "go" }
