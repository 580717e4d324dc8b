package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// A Home is the root of a module or of a workspace. The store keeps one last run for each home. If it has none for the home's
// directory, it uses a run of the same module from another checkout.
type Home struct {
	Dir string
	// Module is the module's path. For a workspace, it is made of the paths of all its modules.
	Module string

	workspace *Home  // the workspace that this module is a member of, unless they share a directory
	members   []Home // the modules of this workspace, unless its root is itself a module
}

// HomeOf returns the module around dir, or else the workspace around it, or else dir itself.
func HomeOf(dir string) Home {
	workspace := workspaceOf(dir)
	root := fspath.Nearest(dir, "go.mod")
	switch {
	case root == "" && workspace == nil:
		return Home{Dir: dir}
	case root == "":
		return *workspace
	}
	home := moduleAt(root)
	if workspace != nil && workspace.Dir != root {
		home.workspace = workspace
	}
	return home
}

func moduleAt(root string) Home {
	text, _ := os.ReadFile(filepath.Join(root, "go.mod")) // The go command reports what is wrong with the file.
	return Home{Dir: root, Module: modfile.ModulePath(text)}
}

// workspaceOf returns the workspace that the go command would use in dir, or nil.
func workspaceOf(dir string) *Home {
	file := fspath.WorkFile(dir, os.Getenv("GOWORK"))
	text, err := os.ReadFile(file)
	if err != nil {
		return nil
	}
	work, err := modfile.ParseWork(file, text, nil)
	if err != nil {
		return nil // The go command reports what is wrong with the file.
	}
	workspace := &Home{Dir: filepath.Dir(file)}
	var paths []string
	for _, use := range work.Use {
		member := moduleAt(fspath.From(workspace.Dir, use.Path))
		workspace.members = append(workspace.members, member)
		paths = append(paths, member.Module)
	}
	slices.Sort(paths)
	workspace.Module = "work " + strings.Join(paths, " ")
	return workspace
}

// LastRun returns the last run that concerns a home, or nil. For a module, that may be a run which was started at
// the root of its workspace and included it. For a workspace, it may be a run which was started in one of its modules.
func (s *Store) LastRun(home Home) (*Run, error) {
	run, err := lastRun(s.db, home)
	return run, s.explain(err)
}

func lastRun(db querier, home Home) (*Run, error) {
	places := append([]Home{home}, home.members...)
	if home.workspace != nil {
		places = append(places, *home.workspace)
	}
	var last *storedRun
	for _, place := range places {
		run, err := runAt(db, place)
		switch {
		case err != nil:
			return nil, err
		case run == nil:
		case home.workspace != nil && place.Dir != home.Dir && run.Scope.Roots[home.Module] == "":
			// The workspace's run left out this module.
		case last == nil || run.supersedes(last):
			last = run
		}
	}
	if last == nil {
		return nil, nil
	}
	return &last.Run, nil
}

// A storedRun is a run with what decides between it and others.
type storedRun struct {
	Run
	ended     int64 // in Unix milliseconds
	elsewhere bool  // it was made in another checkout
}

// supersedes prefers a run from this checkout to one from another, and otherwise the later run.
func (r *storedRun) supersedes(other *storedRun) bool {
	if r.elsewhere != other.elsewhere {
		return other.elsewhere
	}
	return r.ended > other.ended
}
