package toolexec

import (
	"path/filepath"
	"slices"
)

// link makes the run-time support available to the linker, which loads it only if a package imports it.
func (w wrapper) link(tool string, args toolArgs) error {
	importcfg := args.value("-importcfg")
	if importcfg == "" {
		return w.run(tool, args)
	}
	lines, err := injection{
		compiler:     filepath.Join(filepath.Dir(tool), "compile"+filepath.Ext(tool)),
		workDir:      filepath.Dir(filepath.Dir(importcfg)),
		forDriver:    w.forDriver,
		instrumented: args.instrumented(),
		codegen:      codegenFlag(args),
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
		// go test also leaves out the debug information of a binary that it only runs.
		extra = append(extra, "-checklinkname=0", "-s", "-w")
	}
	return w.run(tool, slices.Insert(args, len(args)-1, extra...))
}

// codegenFlag returns the compiler flag that the link's build mode needs (see buildModeInit in cmd/go).
func codegenFlag(args toolArgs) string {
	switch mode := args.value("-buildmode"); {
	case mode == "plugin" || mode == "shared" || args.has("-linkshared"):
		return "-dynlink"
	case mode == "pie" || mode == "c-shared" || mode == "c-archive":
		return "-shared"
	}
	return ""
}
