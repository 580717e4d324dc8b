package compare

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A Mode decides what target each tool is given.
type Mode string

// These are the modes.
const (
	ModeManifest    Mode = "manifest"     // Every tool gets the target as written.
	ModePackageRoot Mode = "package-root" // Every tool gets "." for "./...".
	ModeDiagnostic  Mode = "diagnostic"   // Each tool gets what suits it.
)

func (m Mode) check() error {
	if m != ModeManifest && m != ModePackageRoot && m != ModeDiagnostic {
		return fmt.Errorf("unknown mode %q; use manifest, package-root or diagnostic", string(m))
	}
	return nil
}

// A Target is a list of package patterns.
type Target []string

func (t Target) String() string { return strings.Join(t, " ") }

// effective returns the target that a tool is really given in this mode. Asked is the subject's target as the user wrote it.
func (m Mode) effective(asked Target, tool Tool, k kind) Target {
	switch {
	case m == ModeDiagnostic && len(tool.Target) > 0:
		return tool.Target
	case m == ModePackageRoot, m == ModeDiagnostic && k.takesFolders:
		return asked.roots()
	}
	return asked
}

// roots turns each "dir/..." into "dir".
func (t Target) roots() Target {
	roots := make(Target, len(t))
	for i, pattern := range t {
		roots[i] = strings.TrimSuffix(pattern, "/...")
	}
	return roots
}

// sameScope reports whether two targets mean the same. It compares the patterns and not the packages
// that they match today, so "." is never the scope of "./...".
func (t Target) sameScope(other Target) bool {
	return slices.Equal(t.canonical(), other.canonical())
}

func (t Target) canonical() []string {
	patterns := make([]string, len(t))
	for i, pattern := range t {
		patterns[i] = path.Clean(pattern)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}
