package main

import (
	"os"
	"os/exec"

	"github.com/rogpeppe/go-internal/testscript"
)

// librariesModule holds a package for each popular test library. It is a module of its own,
// so that gomut does not depend on them.
const librariesModule = "testdata/libraries"

// copyLibraries copies that module to a directory. Scripts cannot download anything, so it first
// fills the module cache that they share, with the go command's own settings.
func copyLibraries(ts *testscript.TestScript, _ bool, args []string) {
	download := exec.Command("go", "mod", "download")
	download.Dir = librariesModule
	download.Env = append(os.Environ(), "GOWORK=off")
	if out, err := download.CombinedOutput(); err != nil {
		ts.Fatalf("downloading the test libraries: %v\n%s", err, out)
	}
	ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(librariesModule)))
}
