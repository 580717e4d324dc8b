package reuse

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
)

func TestGoCachesInTheModuleAreNoPartOfIt(t *testing.T) {
	root := t.TempDir()
	env := map[string]string{
		"GOCACHE": filepath.Join(root, ".cache", "go-build"), "GOPATH": filepath.Join(root, ".go"), "GOMODCACHE": filepath.Join(root, ".go", "pkg", "mod"),
	}
	digestWith := func(name string) string {
		if err := os.CopyFS(root, fstest.MapFS{name: {Data: []byte("x")}}); err != nil {
			t.Fatal(err)
		}
		c := New(&project.Project{Go: &gocmd.Go{Env: env}}, Options{Began: time.Now().Add(time.Hour)})
		return c.digestTree(root, map[string]bool{})
	}
	first := digestWith("m.go")
	for _, name := range []string{".cache/go-build/00/a-d", ".go/pkg/mod/dep@v1.0.0/dep.go", ".go/pkg/sumdb/latest"} {
		if digestWith(name) != first {
			t.Errorf("%s changed the module's digest", name)
		}
	}
	if digestWith("testdata/go-build/input") == first {
		t.Error("a directory that only has the cache's name was left out")
	}
}
