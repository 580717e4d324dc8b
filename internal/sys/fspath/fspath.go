// Package fspath relates file paths to each other.
package fspath

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
)

// From resolves a relative path against dir. It returns an absolute path as it is, but cleaned.
func From(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Below returns path relative to dir, which is "." for dir itself. It returns "" if path lies outside dir, or if dir is empty.
func Below(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); dir != "" && err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return ""
}

// Within reports whether path is one of dirs, or lies below one.
func Within(path string, dirs ...string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Below(dir, path) != "" })
}

// Real follows the symbolic links in as much of path as exists.
func Real(path string) string {
	for existing := range Upward(path) {
		if target, err := filepath.EvalSymlinks(existing); err == nil {
			return filepath.Join(target, Below(existing, path))
		}
	}
	return path
}

// Upward yields dir, and then each directory above it.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != filepath.Dir(at); {
			at = filepath.Dir(at)
		}
	}
}

// Nearest returns the first directory [Upward] from dir that has a file of the given name, or "".
func Nearest(dir, name string) string {
	for at := range Upward(dir) {
		if info, err := os.Stat(filepath.Join(at, name)); err == nil && !info.IsDir() {
			return at
		}
	}
	return ""
}

// GitRoot returns the root of the checkout around dir, or "". In a work tree or a submodule, .git is a file.
func GitRoot(dir string) string {
	for at := range Upward(dir) {
		if _, err := os.Stat(filepath.Join(at, ".git")); err == nil {
			return at
		}
	}
	return ""
}
