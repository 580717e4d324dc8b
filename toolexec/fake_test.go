package toolexec

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/gotool/toolargs"
)

// Under the name of a tool, the test binary acts as a fake of it. The scripts of cmd/gomut-wrap use the real ones.
func TestMain(m *testing.M) {
	if name := filepath.Base(os.Args[0]); slices.Contains([]string{"compile", "link", "asm"}, name) {
		os.Exit(fakeTool(name, os.Args[1:]))
	}
	os.Exit(m.Run())
}

// fakeTool prints its arguments. Like a compiler, it refuses each line of a Go file that holds $REFUSE.
func fakeTool(name string, args []string) (code int) {
	if slices.Contains(args, "-V=full") {
		fmt.Println(name, "version", os.Getenv("VERSION"))
		return 0
	}
	if len(args) > 0 && args[0] == "-pack" { // the run-time support
		_ = os.WriteFile(toolargs.Args(args).Value("-o"), []byte(strings.Join(args, " ")), 0o666) // its reader reports a failure
	}
	_, files := toolargs.Args(args).SplitFiles()
	for _, file := range files {
		text, _ := os.ReadFile(file)
		for i, line := range strings.Split(string(text), "\n") {
			if refuse := os.Getenv("REFUSE"); refuse != "" && strings.Contains(line, refuse) {
				fmt.Fprintf(os.Stderr, "./p.go:%d:1: refused\n", i) // a rewritten file has one line before the user's
				code = 3
			}
		}
	}
	if code == 0 {
		fmt.Print(strings.Join(args, " "))
	}
	return code
}

// A bench is a module with the package example.com/p, fake tools, and a work directory like the go command's.
type bench struct {
	*testing.T
	dir string
}

func newBench(t *testing.T) bench {
	if runtime.GOOS == "windows" {
		t.Skip("the fake tools are symbolic links")
	}
	b := bench{t, t.TempDir()}
	t.Chdir(b.dir)
	for _, setting := range []string{"TOOLEXEC_IMPORTPATH=example.com/p [example.com/p.test]", "GOWORK=", "GOOS=", "GOMUT_DEBUG="} {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	b.write("go.mod", "module example.com/p\n")
	b.write("p.go", "package p\nfunc F(a, b int) {\na++\nb--\n}\nfunc G(a int) { a++ }\n")
	b.write("work/b1/importcfg", "# import config")
	self, err := os.Executable()
	b.check(err)
	for _, tool := range []string{"compile", "link", "asm"} {
		b.check(os.Symlink(self, tool))
	}
	return b
}

func (b bench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) write(path, text string) {
	b.check(os.MkdirAll(filepath.Dir(path), 0o777))
	b.check(os.WriteFile(path, []byte(text), 0o666))
}

func (b bench) read(path string) string {
	b.Helper()
	text, err := os.ReadFile(path)
	b.check(err)
	return strings.ReplaceAll(string(text), b.dir, "$D")
}

// run returns the wrapper's exit code, output and errors, as "0 output|errors". $D stands for the bench's directory.
func (b bench) run(line string) string {
	args := strings.Fields(line)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "$D", b.dir)
	}
	var stdout, stderr strings.Builder
	code := Command{Stdout: &stdout, Stderr: &stderr}.Run(args)
	return strings.ReplaceAll(fmt.Sprintf("%d %s|%s", code, &stdout, &stderr), b.dir, "$D")
}

func (b bench) expect(got, want string) {
	b.Helper()
	if got != want {
		b.Errorf("\n got %s\nwant %s", got, want)
	}
}

func (b bench) expectIn(got string, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			b.Errorf("%q is not in\n%s", part, got)
		}
	}
}
