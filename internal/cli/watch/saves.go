package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quiet is how long no file may change before a save is reported. Editors and git write in several steps.
const quiet = 100 * time.Millisecond

// saves tells when a file below some directories has been saved, added or removed.
type saves struct {
	watcher *fsnotify.Watcher
	ignored []string
	roots   []string
}

func watchSaves(ignored []string) (*saves, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, cannotWatch(err)
	}
	return &saves{watcher: watcher, ignored: ignored}, nil
}

func cannotWatch(err error) error {
	return fmt.Errorf("cannot watch the files: %w; on Linux, raise fs.inotify.max_user_watches or max_user_instances", err)
}

func (s *saves) close() { _ = s.watcher.Close() } // Nothing was written.

// add starts to watch the directory trees at roots, except those that are watched already. It may be called while next is
// waiting.
func (s *saves) add(roots []string) error {
	for _, root := range roots {
		if !slices.Contains(s.roots, root) {
			s.roots = append(s.roots, root)
			if err := s.addTree(root); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *saves) addTree(root string) error {
	// The separator makes the walk follow a root that is a link.
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil //nolint:nilerr // A directory that is gone or unreadable cannot be watched, and is skipped.
		case filepath.Clean(path) != root && isScratch(path):
			return fs.SkipDir
		}
		if err := s.watcher.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return cannotWatch(err)
		}
		return nil
	})
}

// scratchName matches the names whose changes are not saves: hidden files and directories, editors' backup and swap files, and
// node_modules. Vim creates a file named 4913 to test whether it may write to a directory.
var scratchName = regexp.MustCompile(`^[.#]|(~|\.swp|\.swx|___jb_\w+___)$|^(4913|node_modules)$`)

func isScratch(path string) bool { return scratchName.MatchString(filepath.Base(path)) }

// next waits for a save.
func (s *saves) next(ctx context.Context) error {
	var rested <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-rested:
			return nil
		case err := <-s.watcher.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return cannotWatch(err)
			}
			rested = time.After(quiet)
		case event := <-s.watcher.Events:
			if event.Op == fsnotify.Chmod || isScratch(event.Name) || slices.Contains(s.ignored, event.Name) {
				continue
			}
			if event.Has(fsnotify.Create) {
				if err := s.addTree(event.Name); err != nil {
					return err
				}
			}
			rested = time.After(quiet)
		}
	}
}
