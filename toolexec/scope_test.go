package toolexec

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func TestScope(t *testing.T) {
	const replaceLib = "replace lib => ../lib\n"
	packages := [][2]string{
		{"app", "app"}, {"app/sub", "app/sub"}, {"nested", "app/nested"}, {"lib", "lib"}, {"vendored", "app/vendor/vendored"},
		{"dep", "mod/dep@v1.0.0"}, {"fmt", "goroot/fmt"}, {"runtime", "goroot/runtime"}, {"vendor/x", "goroot/vendor/x"},
	}
	for name, test := range map[string]struct{ dir, gowork, patterns, file, text, want string }{
		"ordinary":             {dir: "app/sub", want: "app app/sub nested lib"},
		"outside modules":      {dir: ".", want: "app app/sub nested lib"},
		"replaced by version":  {dir: "app", file: "app/go.mod", text: "replace lib => dep v1.0.0\n", want: "app app/sub nested lib"},
		"replaced by a folder": {dir: "app/sub", file: "app/go.mod", text: replaceLib, want: "app app/sub"},
		"workspace":            {dir: "lib", file: "go.work", text: "use ./app\nuse ./lib\n" + replaceLib, want: "app app/sub lib"},
		"workspace, auto":      {dir: "lib", gowork: "auto", file: "go.work", text: "use $D/app\n" + replaceLib, want: "app app/sub"},
		"workspace, off":       {dir: "goroot", gowork: "off", file: "go.work", text: "use ./app\n" + replaceLib, want: "fmt"},
		"workspace, named":     {dir: "app", gowork: "$D/x.work", file: "x.work", text: "use ./lib\n" + replaceLib, want: "lib"},
		"in the module cache":  {dir: "mod/dep@v1.0.0", want: "dep"},
		"patterns":             {dir: "app", patterns: "app/... dep fmt runtime", want: "app app/sub dep fmt"},
		"std":                  {dir: "app", patterns: "std", want: "fmt vendor/x"},
		"all":                  {dir: "app", patterns: "all", want: "app app/sub nested lib vendored dep fmt vendor/x"},
	} {
		t.Run(name, func(t *testing.T) {
			b := bench{t, t.TempDir()}
			t.Chdir(b.dir)
			b.write("app/sub/go.mod/a-folder", "")
			for _, dir := range []string{"app", "app/nested", "lib", "mod/dep@v1.0.0"} {
				b.write(dir+"/go.mod", "module m\n")
			}
			b.write("goroot/go.mod", "module std\n")
			if test.file != "" {
				b.write(test.file, strings.Replace(test.text, "$D/app", `"`+filepath.ToSlash(b.dir)+`/app"`, 1))
			}
			t.Setenv("GOWORK", strings.Replace(test.gowork, "$D", b.dir, 1))
			t.Chdir(test.dir)

			s, err := findScope(strings.Fields(test.patterns))
			b.check(err)
			var got []string
			for _, p := range packages {
				if s.includes(p[0], strings.HasPrefix(p[1], "goroot"), func() string { return filepath.Join(b.dir, p[1]) }) {
					got = append(got, p[0])
				}
			}
			b.expect(strings.Join(got, " "), test.want)
		})
	}
}

func TestIsDownloaded(t *testing.T) {
	for dir, want := range map[string]bool{"/m/a@v0.1.0/b": true, "/m/a@v9.1.0": true, "/me@very.org/a": false, "/a@v2/b.c": false, "/a@v": false, "/a@v.1": false} {
		if isDownloaded(dir) != want {
			t.Errorf("%s: want %v", dir, want)
		}
	}
}

func TestAWorkspaceFileThatIsMissingIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", filepath.Join(t.TempDir(), "missing.work"))
	if _, err := findScope(nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
