package scratch

import (
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// A watcher uses inotify to learn which directories have changed, so that Restore need not look at every file after every
// process.
type watcher struct {
	fd     int
	broken bool             // it is off, or has run into the system's limits
	dirs   map[int32]string // by watch descriptor
	buffer [16 << 10]byte
}

func newWatcher(isOn bool) *watcher {
	if !isOn {
		return &watcher{fd: -1, broken: true}
	}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	return &watcher{fd: fd, broken: err != nil, dirs: map[int32]string{}}
}

func (w *watcher) add(dir string) {
	if w.broken {
		return
	}
	const events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE |
		unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	id, err := unix.InotifyAddWatch(w.fd, dir, events)
	w.dirs[int32(id)] = dir
	w.broken = w.broken || err != nil
}

// changes returns the directories with changes since the last call, if those are known.
func (w *watcher) changes() (dirs []string, known bool) {
	known = !w.broken
	for {
		n, err := unix.Read(w.fd, w.buffer[:])
		if err != nil {
			return dirs, known && err == unix.EAGAIN //nolint:errorlint // a bare errno
		}
		for events := w.buffer[:n]; len(events) > 0; {
			// A struct inotify_event has the watch descriptor at offset 0, the mask at 4, and the length of the name at 12.
			id, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
			dirs = append(dirs, w.dirs[id])
			if mask&unix.IN_IGNORED != 0 {
				delete(w.dirs, id)
			}
			known = known && mask&unix.IN_Q_OVERFLOW == 0
			events = events[unix.SizeofInotifyEvent+binary.NativeEndian.Uint32(events[12:]):]
		}
	}
}

// isQuiet reports whether changes would return nothing, if that is known, and leaves the events for it to read.
func (w *watcher) isQuiet() (quiet, known bool) {
	pending, err := unix.IoctlGetInt(w.fd, unix.TIOCINQ)
	return pending == 0, err == nil && !w.broken
}

// close works in the background, since the kernel takes many milliseconds to close an inotify instance.
func (w *watcher) close() { go unix.Close(w.fd) } //nolint:errcheck // nothing was written
