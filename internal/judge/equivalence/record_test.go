package equivalence

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
)

func TestTheSourcesOfAPackageIncludeItsOwnTests(t *testing.T) {
	pkg, other := &project.Package{Path: "p", GoFiles: []string{"p.go"}}, &project.Package{Path: "other"}
	withTests := &project.Package{Path: "p", GoFiles: []string{"p.go", "p_test.go"}}
	p := &project.Project{Suites: []*project.Suite{
		{Package: other, Links: map[string]*project.Package{"p": pkg}},
		{Package: pkg, Links: map[string]*project.Package{"p": withTests}},
	}}
	if got := sourcesOf(p, pkg); !slices.Equal(got, withTests.GoFiles) {
		t.Errorf("got %q", got)
	}
}

func TestTheCommandOfAnotherPackageIsNotTaken(t *testing.T) {
	dir := t.TempDir()
	g, pkg, graph := &gocmd.Go{Dir: dir}, &project.Package{Path: "p"}, filepath.Join(dir, "graph.json")
	if _, err := readCommand(g, nil, graph, "-D=tag", pkg); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("without a graph, got %v", err)
	}
	// The external test package gets the same flags, and may have more files.
	const actions = `[{"Package": "p", "Cmd": ["compile -D=tag -pack p.go"]}, {"Package": "p_test", "Cmd": ["compile -D=tag -pack a_test.go b_test.go"]}]`
	if err := os.WriteFile(graph, []byte(actions), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := readCommand(g, nil, graph, "-D=tag", pkg)
	if want := []string{filepath.Join(dir, "p.go")}; err != nil || !slices.Equal(c.files, want) {
		t.Errorf("got the files %q and %v, want %q", c.files, err, want)
	}
}
