package toolexec

import (
	"cmp"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/toolchain"
	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/runtime"
)

// The run-time support consists of the packages wire and live. In the user's build they get these made-up import paths.
// Under their real paths they would clash with gomut's own packages when gomut is run on itself.
const (
	wirePath = "gomut.invalid/wire"
	livePath = "gomut.invalid/live"
)

// injectedSource returns an embedded file of the run-time support, with its imports changed to the made-up paths.
func injectedSource(name string) (string, error) {
	const module = "github.com/gomut/gomut"
	text, err := fs.ReadFile(runtime.Sources(), name)
	return strings.NewReplacer(module+"/internal/wire", wirePath, module+"/runtime/internal/live", livePath).Replace(string(text)), err
}

// An injection holds the settings with which the run-time support is built. The user's module does not require gomut, so the
// go command cannot build that support, and the wrapper calls the compiler itself. No setting depends on the package being
// compiled. So all packages, including those from the build cache, are compiled against the support that the linker gets.
type injection struct {
	compiler  string
	workDir   string // the go command's temporary directory, which it removes at the end
	forDriver bool
	// sanitized says that the build uses the race detector or another sanitizer. The support is then compiled without
	// inlining. Inlined into the user's code, its unsynchronised writes would be instrumented, and reported as races.
	sanitized bool
	codegen   string // -shared or -dynlink, if the link's build mode needs it; see codegenFlag
}

// importcfg builds the support, once for each run of the go command, and returns the lines that make it importable.
func (in injection) importcfg() (string, error) {
	dir := filepath.Join(in.workDir, "gomut"+in.codegen)
	lines := fmt.Sprintf("packagefile %s=%s\npackagefile %s=%s\n", wirePath, filepath.Join(dir, "wire.a"), livePath, filepath.Join(dir, "live.a"))
	if _, err := os.Stat(dir); err == nil {
		return lines, nil
	}
	// The go command runs several wrappers at once. Each builds in a directory of its own and then renames it, so that none
	// sees a half-built one.
	draft, err := os.MkdirTemp(in.workDir, "gomut-draft")
	if err != nil {
		return "", err
	}
	if err := in.build(draft); err != nil {
		return "", fmt.Errorf("building gomut's run-time support: %w", err)
	}
	if err := os.Rename(draft, dir); err != nil {
		if _, statErr := os.Stat(dir); statErr != nil { // Otherwise another compile has built it first.
			return "", err
		}
	}
	return lines, nil
}

// build writes the support's archives, wire.a and live.a, into dir. The compiler ignores build constraints, so the files for
// this system are chosen here.
func (in injection) build(dir string) error {
	sources := map[string]string{"block.go": wire.Source, "importcfg": "packagefile " + wirePath + "=wire.a\n"}
	live := []string{"site.go", "values.go", "operators.go", "register.go", "report.go", "start.go"}
	goos := cmp.Or(os.Getenv("GOOS"), build.Default.GOOS)
	switch {
	case in.forDriver && goos == "windows":
		live = append(live, "driver.go", "driver_windows.go", "track.go", "entered.go", "tests.go")
	case in.forDriver:
		live = append(live, "driver.go", "driver_unix.go", "track.go", "entered.go", "tests.go")
	}
	if in.forDriver && (goos == "linux" || goos == "darwin") && toolchain.KnowsLayouts() {
		live = append(live, "layout.go", "digest.go", "snapshot.go")
	}
	for _, name := range live {
		var err error
		if sources[name], err = injectedSource("internal/live/" + name); err != nil {
			return err
		}
	}
	kept := openSupportCache(in, sources)
	if kept.restore(dir, "wire.a", "live.a") {
		return nil
	}
	for name, text := range sources {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	if err := in.compile(dir, "-p", wirePath, "-o", "wire.a", "block.go"); err != nil {
		return err
	}
	if err := in.compile(dir, slices.Concat([]string{"-p", livePath, "-o", "live.a", "-importcfg", "importcfg"}, live)...); err != nil {
		return err
	}
	kept.save(dir, "wire.a", "live.a")
	return nil
}

// flags returns the compiler flags that differ from one injection to another.
func (in injection) flags() (flags []string) {
	if in.sanitized {
		flags = append(flags, "-l")
	}
	if in.codegen != "" {
		flags = append(flags, in.codegen)
	}
	return flags
}

func (in injection) compile(dir string, args ...string) error {
	cmd := exec.Command(in.compiler, slices.Concat([]string{"-pack", "-dwarf=false", "-trimpath", dir + "=>gomut"}, in.flags(), args)...)
	cmd.Dir = dir
	cmd.Env = cmd.Environ() // This sets PWD, which must agree with -trimpath.
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s%s", out, err.Error())
	}
	return nil
}
