package fspath

import "time"

// UntouchedSince reports whether a file's contents and attributes are known to be as they were at a time. On Windows it always
// reports false, because package os does not say when a file's attributes last changed.
func UntouchedSince(string, time.Time) bool { return false }
