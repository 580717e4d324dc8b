package selection

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// A Place is a range of lines in a file, from an argument of the form FILE:LINE or FILE:FIRST-LAST.
type Place struct {
	File        string // absolute, or from the working directory
	First, Last int
}

func (p Place) String() string {
	if p.Last == p.First {
		return fmt.Sprintf("%s:%d", p.File, p.First)
	}
	return fmt.Sprintf("%s:%d-%d", p.File, p.First, p.Last)
}

// placeSyntax captures the file, the first line and the last. It also accepts a column and a colon after the line, as in
// "a.go:12:7:", so that a position from a report or a compiler can be pasted whole.
var placeSyntax = regexp.MustCompile(`^(.+\.go):(\d{1,9})(?:-(\d{1,9})|:\d+)?:?$`)

// SplitPlaces tells the arguments of the form FILE:LINE or FILE:FIRST-LAST from the package patterns.
func SplitPlaces(args []string) (patterns []string, places []Place) {
	for _, arg := range args {
		match := placeSyntax.FindStringSubmatch(arg)
		if match == nil {
			patterns = append(patterns, arg)
			continue
		}
		first, _ := strconv.Atoi(match[2]) // The syntax admits only numbers that fit.
		last, _ := strconv.Atoi(cmp.Or(match[3], match[2]))
		places = append(places, Place{match[1], min(first, last), max(first, last)})
	}
	return patterns, places
}

// isIn reports whether the place lies in file, which is an absolute path. Dir is the working directory.
func (p Place) isIn(file, dir string) bool {
	return fspath.Real(fspath.From(dir, p.File)) == fspath.Real(file)
}

// pick returns those of a file's mutants that begin on the place's lines. If there are none, it returns those that begin earlier
// and extend over the lines, such as the deletion of a statement of several lines.
func (p Place) pick(mutants []*result.Mutant) []*result.Mutant {
	isWithin := func(line int) bool { return p.First <= line && line <= p.Last }
	picked := slices.DeleteFunc(slices.Clone(mutants), func(m *result.Mutant) bool { return !isWithin(m.Line) && !isWithin(m.Plain.Line) })
	if len(picked) > 0 {
		return picked
	}
	return slices.DeleteFunc(slices.Clone(mutants), func(m *result.Mutant) bool { return m.Plain.EndLine < p.First || m.Plain.Line > p.Last })
}

// pointerReceiver matches the way in which a stack trace names a method, as in (*Cart).Total.
var pointerReceiver = regexp.MustCompile(`^\(\*?([^)]+)\)\.`)

// MatchesFunc reports whether a value of --func names a mutant's function. The value is a glob, and may start with the last
// element of the package's path: "Total", "cart.Total", "(*Cart).Total" and "*.Total" are all valid.
func MatchesFunc(pattern string, m *result.Mutant) bool {
	pattern = pointerReceiver.ReplaceAllString(pattern, "$1.")
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, m.Function) // A malformed pattern matches nothing, which is reported.
		return matched
	}
	rest, isQualified := strings.CutPrefix(pattern, path.Base(m.Package)+".")
	return matches(pattern) || isQualified && matches(rest)
}

// inNamedCode keeps those of a file's mutants that lie in one of Options.Funcs or Options.Places, or all if there are none of
// those. It adds to used each function name and place that matched a mutant.
func (s *Selector) inNamedCode(file string, mutants []*result.Mutant, used map[string]bool) []*result.Mutant {
	if !s.options.NamesCode() {
		return mutants
	}
	isNamed := map[*result.Mutant]bool{}
	for _, place := range s.options.Places {
		if place.isIn(file, s.dir) {
			for _, m := range place.pick(mutants) {
				isNamed[m], used[place.String()] = true, true
			}
		}
	}
	for _, pattern := range s.options.Funcs {
		for _, m := range mutants {
			if MatchesFunc(pattern, m) {
				isNamed[m], used[pattern] = true, true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(mutants), func(m *result.Mutant) bool { return !isNamed[m] })
}

// checkNamedCode refuses a function name or place that matched no mutant, since a run with a typo would otherwise pass every
// gate. With a diff it checks nothing: only the changed files have been read, so a correct name may have matched nothing too.
func (s *Selector) checkNamedCode(used map[string]bool) error {
	if s.changes != nil {
		return nil
	}
	for _, place := range s.options.Places {
		if !used[place.String()] {
			return fault.Usage(result.CodeUnknownMutant, "there is no mutant at %s in the selected packages; the path starts at the working directory, "+
				"and `gomut list` prints the lines that have some", place)
		}
	}
	for _, pattern := range s.options.Funcs {
		if !used[pattern] {
			return fault.Usage(result.CodeUnknownMutant, "--func: no function %s has mutants in the selected packages; "+
				"write a method as Type.Method or '*.Method'", pattern)
		}
	}
	return nil
}
