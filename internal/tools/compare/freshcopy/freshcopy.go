// Package freshcopy copies a module, with the local modules it builds against, so that a tool may do anything to it.
package freshcopy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// A Copy mirrors some folders, keeping their places relative to each other so that relative replace directives still work.
type Copy struct {
	from, to string   // a folder above all the modules, and the folder that mirrors it
	roots    []string // the original folders that were copied
}

// Make copies modules into the folder to. Definitions are go.mod or go.work files, and the copy holds their folders and the
// local modules that they use or name as replacements. Their paths must be absolute and free of symbolic links.
func Make(to string, definitions ...string) (*Copy, error) {
	var roots []string
	for queue := slices.Clone(definitions); len(queue) > 0; queue = queue[1:] {
		local, used, err := localModules(queue[0])
		if err != nil {
			return nil, err
		}
		roots = append(roots, local...)
		queue = append(queue, used...)
	}
	c := &Copy{to: to}
	slices.Sort(roots) // A folder sorts before those within it.
	for _, root := range roots {
		if !c.holds(root) {
			c.roots = append(c.roots, root)
		}
	}
	c.from = commonParent(c.roots)
	for _, root := range c.roots {
		if err := c.copyTree(root); err != nil {
			return nil, fmt.Errorf("cannot copy %s: %w", root, err)
		}
	}
	return c, nil
}

// Path returns where the copy of an original file or folder is.
func (c *Copy) Path(original string) string {
	if !fspath.Within(original, c.from) { // A link has led to it.
		return filepath.Join(c.to, ".linked", original[len(filepath.VolumeName(original)):])
	}
	rel, _ := filepath.Rel(c.from, original) // This cannot fail, because both are absolute and on one volume.
	return filepath.Join(c.to, rel)
}

func (c *Copy) holds(path string) bool {
	return fspath.Within(path, c.roots...)
}

// localModules returns the folders that a go.mod or go.work file needs, and the go.mod files that it uses.
func localModules(definition string) (folders, used []string, err error) {
	data, err := os.ReadFile(definition)
	if err != nil {
		return nil, nil, err
	}
	dir := filepath.Dir(definition)
	var replacements []*modfile.Replace
	if filepath.Base(definition) == "go.mod" {
		mod, err := modfile.Parse(definition, data, nil)
		if err != nil {
			return nil, nil, err
		}
		replacements = mod.Replace
	} else {
		work, err := modfile.ParseWork(definition, data, nil)
		if err != nil {
			return nil, nil, err
		}
		replacements = work.Replace
		for _, use := range work.Use {
			if !filepath.IsAbs(use.Path) {
				used = append(used, filepath.Join(dir, use.Path, "go.mod"))
			}
		}
	}
	folders = []string{dir}
	for _, r := range replacements {
		// An absolute replacement resolves from the copy as it does from the original.
		if modfile.IsDirectoryPath(r.New.Path) && !filepath.IsAbs(r.New.Path) {
			folders = append(folders, filepath.Join(dir, r.New.Path))
		}
	}
	return folders, used, nil
}

// commonParent returns a folder that lies above every root, so that each root keeps its name in the copy.
func commonParent(roots []string) string {
	parent := filepath.Dir(roots[0])
	for _, root := range roots {
		for !fspath.Within(root, parent) && parent != filepath.Dir(parent) {
			parent = filepath.Dir(parent)
		}
	}
	return parent
}
