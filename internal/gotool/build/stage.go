package build

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gomut/gomut/internal/gotool/buildcache"
	"github.com/gomut/gomut/internal/gotool/gocmd"
)

// A Stage says what one run of the go command sees in place of the user's files and build cache.
type Stage struct {
	// Files holds texts that replace or add to the user's files, by absolute path. A nil text hides the file.
	Files map[string][]byte
	// Cache, if set, is a build cache to use in place of the user's.
	Cache string
	// Discard makes the build read the cache and add nothing to it, for code that will never be built again.
	Discard bool
}

// Staged is what the go command must be given to see a [Stage].
type Staged struct {
	Overlay gocmd.Overlay // with the user's own entries
	Flag    string        // the -overlay flag
	Env     []string
}

// Write puts the stage's files into dir, and makes dir the place for the go command's temporary files too. Self is gomut's
// executable, which serves as GOCACHEPROG if the stage has Discard set.
func (s Stage) Write(g *gocmd.Go, self, dir string) (Staged, error) {
	overlay := gocmd.Overlay{}
	maps.Copy(overlay, g.Flags.Overlay)
	for i, path := range slices.Sorted(maps.Keys(s.Files)) {
		overlay[path] = ""
		if s.Files[path] == nil {
			continue
		}
		// Each file gets a folder of its own so that it can keep its base name, on which tools and -toolexec programs rely.
		folder := filepath.Join(dir, "file"+strconv.Itoa(i))
		overlay[path] = filepath.Join(folder, filepath.Base(path))
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return Staged{}, err
		}
		if err := os.WriteFile(overlay[path], s.Files[path], 0o666); err != nil {
			return Staged{}, err
		}
	}

	cache, server := g.Env["GOCACHE"], g.Env["GOCACHEPROG"]
	if s.Cache != "" {
		cache, server = s.Cache, ""
	}
	// The go command takes only one GOCACHEPROG. If the user has set one, it stays, and Discard has no effect.
	if s.Discard && server == "" {
		server = buildcache.Program(self, cache, dir)
	}
	flag, err := overlay.Flag(dir)
	return Staged{overlay, flag, []string{"GOTMPDIR=" + dir, "GOCACHE=" + cache, "GOCACHEPROG=" + server}}, err
}
