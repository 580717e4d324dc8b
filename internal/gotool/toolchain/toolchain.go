// Package toolchain says which Go versions this build of gomut can work with.
package toolchain

import (
	"fmt"
	"go/version"
	"runtime"
	"strings"
)

const oldest = "go1.26"

// CheckReadable returns an error if this build cannot read the source and export data of a Go version.
// An unknown version, such as that of a development toolchain, is given a try.
func CheckReadable(goVersion string) error { return check(goVersion, runtime.Version()) }

// KnowsLayouts reports whether runtime/internal/live/layout.go, which mirrors private data structures of Go, is known to be
// right for every version that [CheckReadable] accepts. Before raising the version here, run the tests of package trial with
// the new one.
func KnowsLayouts() bool {
	ours := language(runtime.Version())
	return ours != "" && version.Compare(ours, "go1.27") <= 0
}

func check(goVersion, builtWith string) error {
	theirs, ours := language(goVersion), language(builtWith)
	switch {
	case theirs == "" || ours == "":
	case version.Compare(theirs, oldest) < 0:
		return fmt.Errorf("gomut needs %s or later, and the go command is %s; upgrade Go, or set GOTOOLCHAIN", oldest, goVersion)
	case version.Compare(theirs, ours) > 0:
		return fmt.Errorf("this gomut was built with %s and cannot read code compiled by %s; reinstall it with that version:\n"+
			"\tGOTOOLCHAIN=%[2]s go install github.com/gomut/gomut/cmd/...@latest", builtWith, goVersion)
	}
	return nil
}

// language returns the language version, such as "go1.26" for "go1.26.1 X:experiment", or "" if the version is not valid.
func language(goVersion string) string {
	goVersion, _, _ = strings.Cut(goVersion, " ")
	return version.Lang(goVersion)
}
