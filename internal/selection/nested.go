package selection

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/sys/humanize"
)

// checkNestedModules tells the user of the modules that a pattern such as ./... seems to cover and does not.
// The go command stops at each go.mod, even at one of the same workspace, and says nothing of it.
//
// A full run gets a notice. Under a diff it is an error, because the changed lines are all that the run
// was asked about, and a gate would pass them unjudged.
func (s *Selector) checkNestedModules(roots result.Roots) ([]result.Notice, error) {
	if len(s.options.IDs) > 0 {
		return nil, nil
	}
	left := map[string]bool{}
	for _, tree := range s.patternTrees(roots) {
		s.findLeftOut(tree, roots, left)
	}
	if len(left) == 0 {
		return nil, nil
	}
	dirs := slices.Sorted(maps.Keys(left))
	what, first := describeModules(s.dir, dirs), relativeTo(s.dir, dirs[0])
	exclude := relativeTo(globBase(dirs[0], s.dir, roots), dirs[0])
	if s.changes != nil {
		return nil, fault.Usage(result.CodeChangeLeftOut, "the diff changes code in %s, which this run cannot judge\n"+
			"Judge it with 'gomut -C %s run' and pass --exclude %s to this run, or put the modules in a go.work and name the pattern 'work'", what, first, exclude)
	}
	return []result.Notice{result.Noticef(result.CodeModuleLeftOut,
		"left out %s; 'gomut -C %s run' judges it, and --exclude %s drops this note", what, first, exclude)}, nil
}

// patternTrees returns the directories that the patterns cover with all their subdirectories, as ./cart/... covers cart.
func (s *Selector) patternTrees(roots result.Roots) []string {
	if len(s.options.Patterns) == 0 {
		return []string{s.dir}
	}
	var trees []string
	for _, pattern := range s.options.Patterns {
		prefix, isTree := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		switch {
		case pattern == "work":
			trees = append(trees, s.dir)
		case !isTree:
		case strings.HasPrefix(prefix, ".") || filepath.IsAbs(prefix):
			trees = append(trees, fspath.From(s.dir, prefix))
		default:
			for module, root := range roots {
				if rest, ok := strings.CutPrefix(prefix+"/", module+"/"); ok {
					trees = append(trees, filepath.Join(root, rest))
				}
			}
		}
	}
	return trees
}

// findLeftOut looks below the directory tree for modules that the run leaves out, which are those not in roots. It adds the
// directory of such a module to left if it holds a file that the options would select.
func (s *Selector) findLeftOut(tree string, roots result.Roots, left map[string]bool) {
	var judged []string
	for _, root := range roots {
		judged = append(judged, fspath.Real(root))
	}
	// Module is the directory of the left-out module that dir lies in, or "" if it lies in none.
	var visit func(dir, module string)
	visit = func(dir, module string) {
		entries, _ := os.ReadDir(dir) // The go command has reported a directory that it needs and cannot read.
		if dir != tree && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "go.mod" && !e.IsDir() }) {
			module = dir
			if slices.Contains(judged, fspath.Real(dir)) {
				module = ""
			}
		}
		for _, entry := range entries {
			name, path := entry.Name(), filepath.Join(dir, entry.Name())
			switch {
			case isHiddenFromPatterns(name):
			case entry.IsDir():
				visit(path, module)
			case module != "" && !left[module] && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
				base := globBase(module, s.dir, roots)
				if s.WantsFile(base, relativeTo(base, path)) {
					left[module] = true
				}
			}
		}
	}
	visit(tree, "")
}

// isHiddenFromPatterns reports whether a file or directory holds none of the user's packages. The go command itself ignores most
// of these names. One with "@v" is a dependency in a module cache, which CI jobs often keep inside the checkout.
func isHiddenFromPatterns(name string) bool {
	return name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" || strings.Contains(name, "@v")
}

// globBase returns the directory from which --include and --exclude name the files of a left-out module:
// the root of the nearest module around it that is judged, or else the working directory.
func globBase(module, workDir string, roots result.Roots) string {
	dirs := slices.Collect(maps.Values(roots))
	for dir := range fspath.Upward(module) {
		if slices.Contains(dirs, dir) {
			return dir
		}
	}
	return workDir
}

func describeModules(workDir string, dirs []string) string {
	const mostNamed = 10
	var names []string
	for _, dir := range dirs[:min(len(dirs), mostNamed)] {
		names = append(names, relativeTo(workDir, dir))
	}
	if len(dirs) > mostNamed {
		names = append(names, "...")
	}
	return humanize.Count(len(dirs), "nested module") + " (" + strings.Join(names, ", ") + ")"
}

// relativeTo returns path relative to base, or unchanged if it cannot be made so. The result has forward slashes.
func relativeTo(base, path string) string {
	if rel, err := filepath.Rel(base, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
