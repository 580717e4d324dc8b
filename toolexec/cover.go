package toolexec

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/gomut/gomut/internal/gotool/toolargs"
)

// cover runs the cover tool. If the file that a mutant patches is among the tool's inputs, the tool gets the patched text.
//
// The patch reaches the go command as an overlay. The go command hashes the overlay's text for its cache key, but gives the
// cover tool the path of the file on disk (see runCover in cmd/go/internal/work). Without this step, a binary that is built
// with -cover would hold the original code.
func (w wrapper) cover(tool string, args toolargs.Args) error {
	i := slices.IndexFunc(args, func(arg string) bool { return absolute(arg) == w.patch.PatchFrom })
	if i < 0 {
		return w.run(tool, args)
	}
	text, err := os.ReadFile(w.patch.PatchTo)
	if err != nil {
		return err
	}
	// The copy has the base name of the user's file, because the tool records that name. Its line directive keeps the user's
	// full path in stack traces.
	dir := filepath.Join(filepath.Dir(args.Value("-pkgcfg")), "gomut")
	args = slices.Clone(args)
	args[i] = filepath.Join(dir, filepath.Base(w.patch.PatchFrom))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(args[i], append([]byte("//line "+w.patch.PatchFrom+":1:1\n"), text...), 0o666); err != nil {
		return err
	}
	return w.run(tool, args)
}
