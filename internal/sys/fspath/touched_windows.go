package fspath

import "time"

// UntouchedSince reports whether a file's contents and attributes are known to be as they were at a time.
// Package os gives no time for a change of attributes on Windows, so they never are.
func UntouchedSince(string, time.Time) bool { return false }
