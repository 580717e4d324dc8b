package build_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/cli/self"
	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/project/projecttest"
)

func TestMain(m *testing.M) {
	self.Serve()
	m.Run()
}

// The subject's test prints what its binary holds.
const subject = `
-- a.go --
package m

import "runtime"

func Word() string { return "original" }

func File() string { _, file, _, _ := runtime.Caller(0); return file }
-- b.go --
package m

const other = "loaded"
-- a_test.go --
package m

import (
	"fmt"
	"testing"
)

func Test(t *testing.T) { fmt.Printf("%s %s %q %s\n", Word(), other, testing.CoverMode(), File()) }
`

func newBuilder(t *testing.T, dir string, flags ...string) *build.Builder {
	executable, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return &build.Builder{Project: projecttest.Load(t, dir, "./...", flags...), Self: executable, BuildID: "test", Dir: t.TempDir()}
}

// patchWord builds the subject with another expression in the place of "original".
func patchWord(t *testing.T, b *build.Builder, expr string) (string, func(), error) {
	pkg := b.Project.Packages[0]
	file := filepath.Join(pkg.Dir, "a.go")
	text, err := b.Project.Source(file)
	if err != nil {
		t.Fatal(err)
	}
	text = []byte(strings.Replace(string(text), `"original"`, expr, 1))
	return b.Patch(t.Context(), b.Project.Suites[0], project.Patch{Package: pkg, File: file, Text: text})
}

func wantOutput(t *testing.T, binary, want string) {
	t.Helper()
	if out, err := exec.Command(binary).CombinedOutput(); err != nil || !strings.HasPrefix(string(out), want) {
		t.Errorf("got %s%v\nwant %s", out, err, want)
	}
}

func wantNothingLeft(t *testing.T, b *build.Builder) {
	t.Helper()
	if left, err := os.ReadDir(b.Dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestThePatchIsInTheBinary(t *testing.T) {
	for flag, mode := range map[string]string{"-short": `""`, "-cover": `"set"`, "-covermode=count": `"count"`, "-coverpkg=./...": `"set"`} {
		t.Run(flag, func(t *testing.T) {
			dir := projecttest.Module(t, subject)
			b := newBuilder(t, dir, flag)
			binary, remove, err := patchWord(t, b, `"patched"`)
			if err != nil {
				t.Fatal(err)
			}
			wantOutput(t, binary, "patched loaded "+mode+" "+filepath.ToSlash(dir)+"/a.go\n")
			remove()
			wantNothingLeft(t, b)
		})
	}
}

func TestAPatchThatDoesNotCompile(t *testing.T) {
	b := newBuilder(t, projecttest.Module(t, subject))
	_, _, err := patchWord(t, b, "1")
	if failure, ok := errors.AsType[*gocmd.Failure](err); !ok || !failure.IsCompileError() {
		t.Errorf("got %v, want a compile error", err)
	}
	wantNothingLeft(t, b)
}

func TestAPatchThatTheBuildIgnoresIsAnError(t *testing.T) {
	b := newBuilder(t, projecttest.Module(t, subject))
	pkg := b.Project.Packages[0]
	patch := project.Patch{Package: pkg, File: filepath.Join(pkg.Dir, "a_plan9.go"), Text: []byte("package m\n")}
	if _, _, err := b.Patch(t.Context(), b.Project.Suites[0], patch); !errors.Is(err, build.ErrCannotPatch) {
		t.Errorf("got %v, want ErrCannotPatch", err)
	}
}

func TestSavedFilesDoNotReachTheBuild(t *testing.T) {
	dir := projecttest.Module(t, subject)
	b := newBuilder(t, dir)
	projecttest.Write(t, dir, "-- a.go --\nhalf an edit\n-- new_test.go --\npackage m\n\nfunc init() { panic(0) }\n-- go.mod --\nmodule other\n")
	if err := os.Remove(filepath.Join(dir, "b.go")); err != nil {
		t.Fatal(err)
	}
	plain, err := b.Plain(t.Context(), b.Project.Suites[0])
	if err != nil {
		t.Fatal(err)
	}
	wantOutput(t, plain, "original loaded")
	patched, _, err := patchWord(t, b, `"patched"`)
	if err != nil {
		t.Fatal(err)
	}
	wantOutput(t, patched, "patched loaded")
}

func TestAFileSavedWhileTheGoCommandRuns(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for the editor is a shell script")
	}
	// The go command asks for the compiler's version before it reads the sources, and the script then saves one.
	dir := projecttest.Module(t, subject+"-- editor.sh --\ngrep -q saved b.go || printf 'package m\\nconst other = \"saved\"\\n' >b.go\nexec \"$@\"\n")
	b := newBuilder(t, dir, "-toolexec=sh "+filepath.Join(dir, "editor.sh"))
	binary, err := b.Plain(t.Context(), b.Project.Suites[0])
	if err != nil {
		t.Fatal(err)
	}
	wantOutput(t, binary, "original loaded")
	if text, _ := os.ReadFile(filepath.Join(dir, "b.go")); !strings.Contains(string(text), "saved") {
		t.Error("the file was not saved")
	}
}

func TestASavedFileUnderCoverIsAnError(t *testing.T) {
	dir := projecttest.Module(t, subject)
	b := newBuilder(t, dir, "-cover")
	projecttest.Write(t, dir, "-- b.go --\npackage m\n\nconst other = \"saved\"\n")
	if _, _, err := patchWord(t, b, `"patched"`); !errors.Is(err, build.ErrSourceChanged) {
		t.Errorf("got %v, want ErrSourceChanged", err)
	}
}
