package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file keeps the sources as they were when the project was loaded. A run can take minutes, during which
// the user goes on editing, and every binary of the run must be built from the same text.

// ErrSourceChanged is wrapped by the error for a build that cannot be given the sources as they were loaded.
var ErrSourceChanged = errors.New("a source file was saved during the run")

// maxKept is the size above which a file other than Go source, such as an embedded archive, is not kept in memory.
const maxKept = 1 << 20

// loadedSources holds every file that the user may edit and that a build reads. It does not change after Load.
type loadedSources struct {
	files map[string]loadedFile // by absolute path
	// dirs lists the files in each directory where a new file would become part of a build: a package's directory, or a
	// directory from which it embeds files. Comparing these lists with the disk shows which files are new.
	dirs map[string][]string
}

type loadedFile struct {
	text  []byte // nil if the file is too large to keep
	stamp stamp
}

// A stamp changes whenever a file is saved. It is zero for a file that does not exist.
type stamp struct{ size, modified int64 }

// Source returns the text that a file had when the project was loaded, as seen through the user's overlay.
// The caller must not change it.
func (p *Project) Source(file string) ([]byte, error) {
	if text := p.loaded.files[file].text; text != nil {
		return text, nil
	}
	return p.Go.Flags.Overlay.ReadFile(file) // Files of the standard library and the module cache do not change.
}

// isEditable reports whether the user may change a package's files.
func (pkg *Package) isEditable() bool {
	return pkg.Module.Version == "" && (pkg.Named || !pkg.Standard)
}

func (p *Project) keepSources(pkgs []*Package) {
	p.loaded = loadedSources{files: map[string]loadedFile{}, dirs: map[string][]string{}}
	for _, pkg := range pkgs {
		for dir, isRelevant := range pkg.watchedDirs() {
			if _, listed := p.loaded.dirs[dir]; !listed {
				p.loaded.dirs[dir] = listDir(dir, isRelevant)
			}
		}
		for _, file := range p.buildInputs(pkg) {
			if _, kept := p.loaded.files[file]; !kept {
				p.loaded.files[file] = p.readFile(file)
			}
		}
	}
}

// buildInputs lists the editable files that decide how a package is built. The source files that build constraints
// leave out are among them, since an edit can bring one in.
func (p *Project) buildInputs(pkg *Package) []string {
	if !pkg.isEditable() {
		return nil
	}
	files := slices.Concat(pkg.GoFiles, pkg.OtherFiles, p.loaded.dirs[pkg.Dir])
	files = append(files, filepath.Join(pkg.Module.Dir, "go.mod"))
	if work := p.Go.Env["GOWORK"]; filepath.IsAbs(work) {
		files = append(files, work)
	}
	return files
}

// watchedDirs returns the directories in which a new file would become part of a package. Each comes with a function that
// reports whether a file of a given name would.
func (pkg *Package) watchedDirs() map[string]func(name string) bool {
	if !pkg.isEditable() {
		return nil
	}
	dirs := map[string]func(string) bool{}
	for _, file := range pkg.OtherFiles {
		dirs[filepath.Dir(file)] = func(string) bool { return true }
	}
	dirs[pkg.Dir] = isSourceName
	return dirs
}

// isSourceName reports whether the go command may compile a file of this name (see fileListForExt in go/build).
func isSourceName(name string) bool {
	extensions := strings.Fields(".go .c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .F .for .f90 .s .S .sx .swig .swigcxx .syso")
	return slices.Contains(extensions, filepath.Ext(name)) && name[0] != '.' && name[0] != '_'
}

func listDir(dir string, isRelevant func(name string) bool) (paths []string) {
	entries, _ := os.ReadDir(dir) // A package may exist only in the user's overlay.
	for _, entry := range entries {
		if !entry.IsDir() && isRelevant(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func (p *Project) readFile(file string) loadedFile {
	actual := p.Go.Flags.Overlay.Actual(file)
	info, err := os.Stat(actual)
	if err != nil {
		return loadedFile{} // The build reports it, if it needs the file.
	}
	loaded := loadedFile{stamp: stamp{info.Size(), info.ModTime().UnixNano()}}
	if info.Mode().IsRegular() && (info.Size() <= maxKept || filepath.Ext(file) == ".go") {
		loaded.text, _ = os.ReadFile(actual)
	}
	return loaded
}

// Edits are the differences between the files on disk and those that were loaded.
type Edits struct {
	// Undo holds the loaded text of each file that now differs, and nil for each file that is new.
	Undo map[string][]byte

	// stamps holds the present stamp of each file that was compared, for [Edits.Same].
	stamps map[string]stamp
}

// Same reports whether no file was saved between two calls of [Project.Edits].
func (e Edits) Same(other Edits) bool { return maps.Equal(e.stamps, other.stamps) }

// Edits compares the files that some suites are built from with those that were loaded. If a difference cannot be undone by an
// overlay, because a directory is gone or the file's text was not kept, the error wraps [ErrSourceChanged].
func (p *Project) Edits(suites []*Suite) (Edits, error) {
	edits := Edits{Undo: map[string][]byte{}, stamps: map[string]stamp{}}
	for _, pkg := range linkedBy(suites) {
		for dir, isRelevant := range pkg.watchedDirs() {
			before, watched := p.loaded.dirs[dir]
			if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) && len(before) > 0 {
				return edits, fmt.Errorf("%w: %s is gone", ErrSourceChanged, dir)
			}
			for _, file := range listDir(dir, isRelevant) {
				_, isInput := p.loaded.files[file]
				if _, listed := slices.BinarySearch(before, file); watched && !listed && !isInput {
					edits.Undo[file], edits.stamps[file] = nil, stamp{}
				}
			}
		}
		for _, file := range p.buildInputs(pkg) {
			before, kept := p.loaded.files[file]
			if _, seen := edits.stamps[file]; seen || !kept {
				continue
			}
			now := p.readFile(file)
			edits.stamps[file] = now.stamp
			switch {
			case before.text == nil && now.stamp != before.stamp:
				return edits, fmt.Errorf("%w: %s", ErrSourceChanged, file)
			case before.text != nil && (now.text == nil || !bytes.Equal(now.text, before.text)):
				edits.Undo[file] = before.text
			}
		}
	}
	return edits, nil
}

// linkedBy returns each package that is in the binary of one of the suites.
func linkedBy(suites []*Suite) []*Package {
	linked := map[*Package]bool{}
	for _, suite := range suites {
		linked[suite.Package] = true
		for _, pkg := range suite.Links {
			linked[pkg] = true
		}
	}
	return slices.Collect(maps.Keys(linked))
}
