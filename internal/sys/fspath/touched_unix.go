//go:build unix

package fspath

import (
	"time"

	"golang.org/x/sys/unix"
)

// UntouchedSince reports whether a file's contents and attributes are known to be as they were at a time.
func UntouchedSince(path string, since time.Time) bool {
	const tick = 10 * time.Millisecond // File times come from a coarse clock, which may lag by this much.
	var stat unix.Stat_t
	return unix.Stat(path, &stat) == nil && time.Unix(stat.Ctim.Unix()).Before(since.Add(-tick))
}
