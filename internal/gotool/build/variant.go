package build

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/gotool/buildcache"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
)

// A Setup is a way to build, on top of the user's flags.
type Setup struct {
	Env     []string // for the go command
	GCFlags string   // a value of -gcflags
	Cache   string   // a build cache to use in place of the user's
}

// GC returns all the values of -gcflags for a suite. Flags without a pattern add to the user's own.
func (s Setup) GC(p *project.Project, suite *project.Suite) []string {
	value := s.GCFlags
	if value == "" {
		return p.Go.Flags.GC
	}
	if strings.HasPrefix(value, "-") {
		value = suite.Path + "=" + strings.TrimSpace(p.GCFlags(suite.Package)+" "+value)
	}
	return append(slices.Clone(p.Go.Flags.GC), value)
}

// Variant builds a suite into dir without schemata, and returns the binary. Files holds texts that replace or add to
// the user's, by absolute path; with any, the build reads the cache and adds nothing to it.
// If the build fails, the error is a [gocmd.Failure].
func (b *Builder) Variant(ctx context.Context, dir string, suite *project.Suite, setup Setup, files map[string][]byte) (string, error) {
	g, set := *b.Project.Go, *b
	g.Flags.GC = setup.GC(b.Project, suite)
	set.Project = &project.Project{Go: &g} // all that run needs of it

	o := order{suites: []*project.Suite{suite}, overlay: gocmd.Overlay{}, env: slices.Clone(setup.Env)}
	cache, server := g.Env["GOCACHE"], g.Env["GOCACHEPROG"]
	if setup.Cache != "" {
		cache, server = setup.Cache, ""
	}
	if len(files) > 0 && server == "" {
		server = buildcache.Program(b.Self, cache, dir)
	}
	o.env = append(o.env, "GOCACHE="+cache, "GOCACHEPROG="+server)
	for path, text := range files {
		// The name is kept for the sake of -toolexec programs that go by it.
		folder := filepath.Join(dir, "file"+strconv.Itoa(len(o.overlay)))
		o.overlay[path] = filepath.Join(folder, filepath.Base(path))
		if err := os.Mkdir(folder, 0o777); err != nil {
			return "", err
		}
		if err := os.WriteFile(o.overlay[path], text, 0o666); err != nil {
			return "", err
		}
	}
	binaries, err := set.run(ctx, dir, o)
	return binaries[suite], err
}
