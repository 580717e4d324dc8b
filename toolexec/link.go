package toolexec

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gomut/gomut/internal/gotool/toolargs"
)

// link makes the run-time support available to the linker, which loads it only if a package imports it.
func (w wrapper) link(tool string, args toolargs.Args) error {
	importcfg := args.Value("-importcfg")
	if importcfg == "" {
		return w.run(tool, args)
	}
	lines, err := injection{
		compiler:  filepath.Join(filepath.Dir(tool), "compile"+filepath.Ext(tool)),
		workDir:   filepath.Dir(filepath.Dir(importcfg)),
		forDriver: w.forDriver,
		sanitized: args.Sanitized(),
		codegen:   codegenFlag(args),
	}.importcfg()
	if err != nil {
		return err
	}
	extended, err := extendImportcfg(importcfg, lines)
	if err != nil {
		return err
	}
	extra := []string{"-importcfg", extended}
	if w.forDriver {
		// The run-time support links to names inside the standard library, which the linker refuses by default.
		// Debug information is left out, as go test does for a binary that it runs itself.
		extra = append(extra, "-checklinkname=0", "-s", "-w")
	}
	binary := args.Value("-o")
	if err := w.run(tool, slices.Insert(args, len(args)-1, extra...)); err != nil || !w.forDriver || binary == "" || runtime.GOOS != "linux" {
		return err
	}
	return rewriteAtOnce(binary)
}

// rewriteAtOnce writes a binary again, unchanged, which makes its processes start and end sooner. The linker writes through
// a memory mapping, which leaves the file in Linux's page cache as single pages. One large write leaves it there in larger
// units, which are faster to map, and thousands of trials will map it.
func rewriteAtOnce(binary string) error {
	code, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	if err := os.Remove(binary); err != nil {
		return err
	}
	return os.WriteFile(binary, code, 0o777)
}

// codegenFlag returns the compiler flag that the link's build mode needs (see buildModeInit in cmd/go).
func codegenFlag(args toolargs.Args) string {
	switch mode := args.Value("-buildmode"); {
	case mode == "plugin" || mode == "shared" || args.Has("-linkshared"):
		return "-dynlink"
	case mode == "pie" || mode == "c-shared" || mode == "c-archive":
		return "-shared"
	}
	return ""
}
