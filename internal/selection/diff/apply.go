package diff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/textfile"
)

// A filePatch is all that a diff says of one file. A name is empty on the side where the file does not exist.
type filePatch struct {
	oldName, newName string
	hunks            []hunk
}

// A hunk replaces the lines before, which start at line oldFirst, with the lines after, which start at line newFirst. Both
// include the lines of context, and each line keeps its line end.
type hunk struct {
	oldFirst, newFirst int
	before, after      []string
}

func (p filePatch) reversed() filePatch {
	r := filePatch{oldName: p.newName, newName: p.oldName}
	for _, h := range p.hunks {
		r.hunks = append(r.hunks, hunk{h.newFirst, h.oldFirst, h.after, h.before})
	}
	return r
}

// Texts holds the contents of some files by their absolute paths. Nil stands for a file that does not exist.
type Texts = map[string][]byte

// Apply returns what a unified diff makes of the files that it names, and writes nothing. Names are found as by [Read].
func Apply(r io.Reader, source, dir string) (Texts, error) {
	text, err := textfile.ReadAll(r)
	if err != nil {
		return nil, fault.Usage(result.CodeBadDiff, "reading the patch: %w", err)
	}
	p, err := parse(text)
	switch {
	case err != nil:
		return nil, fault.Usage(result.CodeBadDiff, "cannot use the patch in %s: %w; make one with `git diff --no-color` or `diff -u`", source, err)
	case p.hasBinary:
		return nil, fault.Usage(result.CodeBadDiff, "the patch in %s changes a binary file, which gomut cannot apply; leave that file out", source)
	case len(p.patches) == 0:
		return nil, fault.Usage(result.CodeBadDiff, "the patch in %s changes no line; make one with `git diff --no-color` or `diff -u`", source)
	}
	texts, err := applyAnywhere(p.patches, layouts(dir))
	if err != nil {
		return nil, fault.Usage(result.CodeBadDiff, "the patch in %s does not apply: %w; make it against the files as they are now, and undo it in the tree", source, err)
	}
	return texts, nil
}

// applyAnywhere applies the patches under the first layout for which all of them apply. If there is none, it returns the first
// error other than a missing file, since that layout is probably the one meant, or else the very first error.
func applyAnywhere(patches []filePatch, layouts []layout) (Texts, error) {
	var best error
	for _, where := range layouts {
		texts, err := applyAll(patches, where)
		if err == nil {
			return texts, nil
		}
		if best == nil || errors.Is(best, fs.ErrNotExist) && !errors.Is(err, fs.ErrNotExist) {
			best = err
		}
	}
	return nil, best
}

func applyAll(patches []filePatch, where layout) (Texts, error) {
	texts := Texts{}
	for _, p := range patches {
		// If the two names differ, as after "diff -u a.go.orig a.go" or "diff -u a.go edited.go", either may be the real file.
		// The new name is tried first, and then the old one.
		err := p.applyTo(where.path(cmp.Or(p.newName, p.oldName)), texts)
		if err != nil && p.oldName != "" && p.newName != "" && p.applyTo(where.path(p.oldName), texts) == nil {
			continue
		} else if err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// applyTo patches the file at path and puts the result into texts. It starts from the file's text in texts, if an earlier patch
// has put one there, and otherwise reads the file.
func (p filePatch) applyTo(path string, texts Texts) (err error) {
	text, isPatched := texts[path]
	if !isPatched {
		text, err = os.ReadFile(path)
	}
	// The command diff -N shows a new file as an empty one that gains lines, and does not name /dev/null.
	isNew := p.oldName == "" || len(p.hunks) == 1 && p.hunks[0].oldFirst == 0 && errors.Is(err, fs.ErrNotExist)
	switch {
	case isNew && len(text) > 0:
		return fmt.Errorf("%s exists already", path)
	case !isNew && err != nil:
		return err
	}
	lines := slices.Collect(strings.Lines(string(text)))
	// done counts the lines that have been copied or replaced. shift is how far the last hunk lay from where its header said, and
	// the next hunk is looked for at the same distance.
	patched, done, shift := []byte{}, 0, 0
	for _, h := range p.hunks {
		want := h.oldFirst - min(len(h.before), 1) // Lines count from 1, but a hunk without old lines names the line before it.
		at, found := find(lines, h.before, want+shift, done)
		if !found {
			return fmt.Errorf("%s does not have the lines that the hunk for line %d replaces", path, h.oldFirst)
		}
		patched = append(append(patched, strings.Join(lines[done:at], "")...), strings.Join(h.after, "")...)
		done, shift = at+len(h.before), at-want
	}
	texts[path] = append(patched, strings.Join(lines[done:], "")...)
	if p.newName == "" {
		texts[path] = nil
	}
	return nil
}

// find returns the index in lines at which wanted occurs: the one closest to near, and not before from. It ignores white space at
// the ends of lines, and a byte order mark, since editors and mailers change those.
func find(lines, wanted []string, near, from int) (at int, found bool) {
	trim := func(line string) string { return strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), " \t\r\n") }
	near = min(near, len(lines))
	for distance := range len(lines) + 1 {
		for _, at := range []int{near - distance, near + distance} {
			if at >= from && at+len(wanted) <= len(lines) && slices.EqualFunc(lines[at:at+len(wanted)], wanted, func(a, b string) bool { return trim(a) == trim(b) }) {
				return at, true
			}
		}
	}
	return 0, false
}

// Before returns what the changed Go files held before the change. It returns nil if no test file is among them.
func (c *Changes) Before() (Texts, error) {
	var reversed []filePatch
	changesTests := false
	for _, p := range c.patches {
		if name := cmp.Or(p.newName, p.oldName); strings.HasSuffix(name, ".go") {
			reversed, changesTests = append(reversed, p.reversed()), changesTests || strings.HasSuffix(name, "_test.go")
		}
	}
	if !changesTests {
		return nil, nil
	}
	texts, err := applyAnywhere(reversed, c.layouts)
	if err != nil {
		return nil, fault.Usage(result.CodeBadDiff, "--diff-tests: the diff does not describe the files as they are now: %w; make it again", err)
	}
	return texts, nil
}
