package toolexec

import (
	"bytes"
	"fmt"
	"os/exec"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/gotool/wrapflag"
)

// printToolID answers the go command's question for the compiler's version. That line is in every
// cache key and the -toolexec value is in none, so it must hold all that decides the wrapper's output.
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
	// For a development toolchain the go command reads only a last field of this form.
	id := xxhash.Sum64(fmt.Appendf(nil, "%s %s %q %q", line, build, scope, w.operators))
	_, err = fmt.Fprintf(w.Stdout, "%s buildID=%016x\n", bytes.TrimSpace(line), id)
	return err
}
