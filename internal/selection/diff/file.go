package diff

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/sys/textfile"
)

// Read returns the changes in a unified diff, whose new side must be the files as they are now. Its file names may be relative to
// the absolute directory dir or to one above it, with or without a prefix such as "b/". The argument source is the diff's name in
// error messages.
func Read(r io.Reader, source, dir string) (*Changes, error) {
	text, err := textfile.ReadAll(r)
	if err != nil {
		return nil, fault.Usage(result.CodeBadDiff, "reading the diff: %w", err)
	}
	p, err := parse(text)
	if err != nil {
		return nil, fault.Usage(result.CodeBadDiff, "cannot use the diff in %s: %w; make one with `git diff --no-color` or `diff -ruN`", source, err)
	}
	files := p.files
	if len(files) == 0 {
		return &Changes{patches: p.patches, layouts: layouts(dir)}, nil
	}
	best := bestFit(files, layouts(dir))
	if best.stale != nil {
		return nil, fault.Usage(result.CodeBadDiff, "the diff in %s does not describe %s as it is now: line %d differs; make the diff again, from the old files to the present ones",
			source, best.stale.path, best.stale.line)
	}
	if best.matching == 0 {
		return nil, fault.Usage(result.CodeBadDiff, "the diff in %s names Go files, such as %s, but none is in %s or a directory above it; run gomut in the tree that the diff was made from",
			source, files[0].name, dir)
	}
	return newChanges(p, best.layout), nil
}

// A layout is one way to turn a diff's file names into paths. A diff does not say which directory it was made in, so gomut tries
// several layouts.
type layout struct {
	base     string // the directory that the names are relative to
	prefixed bool   // names start with a directory to drop, as for patch -p1
}

func (l layout) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	if _, rest, ok := strings.Cut(name, "/"); ok && l.prefixed {
		name = rest
	}
	return filepath.Join(l.base, filepath.FromSlash(name))
}

// layouts lists the layouts to try, the likeliest first: the root of the git repository, and then dir and each directory above
// it. It goes no higher than that root. Each directory is listed with a prefix to drop and without.
func layouts(dir string) []layout {
	var all []layout
	dir = fspath.Real(dir)
	root := fspath.GitRoot(dir)
	for base := range fspath.Upward(dir) {
		here := []layout{{base, true}, {base, false}}
		if base == root {
			return slices.Concat(here, all)
		}
		all = append(all, here...)
	}
	return all
}

// A fit says how well the files under a layout agree with a diff.
type fit struct {
	layout
	found    int    // how many of the diff's files exist
	matching int    // how many of those have all the lines that the diff adds
	stale    *place // a line that differs from what the diff adds there, or nil if none does
}

type place struct {
	path string
	line int
}

// bestFit returns the layout under which the most files match the diff and, among equals, the most exist.
func bestFit(files []changedFile, layouts []layout) fit {
	var best fit
	for _, l := range layouts {
		f := measure(files, l)
		if f.matching > best.matching || f.matching == best.matching && f.found > best.found {
			best = f
		}
	}
	return best
}

func measure(files []changedFile, l layout) fit {
	f := fit{layout: l}
	for _, file := range files {
		path := l.path(file.name)
		src, err := os.ReadFile(path)
		if err != nil {
			continue // A file may be absent, as in a sparse checkout, and then has no mutants.
		}
		f.found++
		if line, differs := firstDifference(file.added, strings.Split(string(src), "\n")); differs {
			f.stale = &place{path, line}
		} else {
			f.matching++
		}
	}
	return f
}

func firstDifference(added []addedLine, lines []string) (number int, differs bool) {
	for _, line := range added {
		if line.number < 1 || line.number > len(lines) || visibleASCII(lines[line.number-1]) != visibleASCII(line.text) {
			return line.number, true
		}
	}
	return 0, false
}

// visibleASCII returns only the printable ASCII characters of a line, without spaces. Lines are compared by these, because
// editors, mailers and consoles may change a diff's white space and encoding.
func visibleASCII(line string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' {
			return -1
		}
		return r
	}, line)
}
