// Package pattern matches import paths as the go command does ('go help packages').
package pattern

import (
	"regexp"
	"slices"
	"strings"
)

// Match reports whether an import path matches a pattern, in which "..." stands for any text.
// A trailing "/..." also matches the path before it.
func Match(pattern, importPath string) bool {
	if !strings.Contains(pattern, "...") {
		return pattern == importPath
	}
	expr := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\.\.\.`, `.*`)
	if parent, ok := strings.CutSuffix(expr, `/.*`); ok {
		expr = parent + `(/.*)?`
	}
	matched, _ := regexp.MatchString("^"+expr+"$", importPath)
	return matched
}

// IsRuntime reports whether a standard package is the Go runtime or a part of it. Such code runs before any package is
// initialised, and in places where it must not call out to other code, so it is never mutated.
func IsRuntime(importPath string) bool {
	return strings.HasPrefix(importPath, "internal/runtime/") || slices.Contains([]string{
		"runtime", "runtime/asan", "runtime/cgo", "runtime/msan", "runtime/race", "unsafe", "math/bits",
		"internal/abi", "internal/asan", "internal/bytealg", "internal/byteorder", "internal/chacha8rand",
		"internal/coverage/rtcov", "internal/cpu", "internal/goarch", "internal/godebugs", "internal/goexperiment",
		"internal/goos", "internal/msan", "internal/profilerecord", "internal/race", "internal/strconv",
		"internal/stringslite", "internal/trace/tracev2",
	}, importPath)
}

// LooksStandard reports whether an import path has no dot in its first element, as those of the standard library do.
// A module may have such a path too.
func LooksStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}
