package toolexec

import (
	"bytes"
	"fmt"
	"os/exec"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/gotool/wrapflag"
)

// printToolID answers "compile -V=full", by which the go command asks for the compiler's version. The answer is part of
// every key in the build cache, and the value of -toolexec is not. So the answer must cover everything that decides what the
// wrapper compiles, or builds with different schemata, or with none, would share cache entries.
func (w wrapper) printToolID(tool string) error {
	cmd := exec.Command(tool, "-V=full")
	cmd.Stderr = w.Stderr
	line, err := cmd.Output()
	if err != nil {
		return err
	}
	build, err := wrapflag.ThisBuild()
	if err != nil {
		return err
	}
	scope, err := findScope(w.patterns)
	if err != nil {
		return err
	}
	// For a development toolchain, the go command uses only the last field, buildID=…. So the hash covers the real answer
	// too.
	id := xxhash.Sum64(fmt.Appendf(nil, "%s %s %q %q", line, build, scope, w.operators))
	_, err = fmt.Fprintf(w.Stdout, "%s buildID=%016x\n", bytes.TrimSpace(line), id)
	return err
}
