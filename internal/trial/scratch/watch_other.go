//go:build !linux

package scratch

// A watcher knows of no changes on this system, so Restore looks at every file.
type watcher struct{}

func newWatcher(bool) *watcher                        { return nil }
func (*watcher) add(string)                           {}
func (*watcher) changes() (dirs []string, known bool) { return nil, false }
func (*watcher) isQuiet() (quiet, known bool)         { return false, false }
func (*watcher) close()                               {}
