package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file has the doubts about what a case expects. For the word, see doubts.go.

// uncountable matches a number with more digits than a reader would count.
var uncountable = regexp.MustCompile(`^-?\d{33,}$`)

// isBaffling reports whether a reader could not tell if an expected value is right: it is such a number, or a remote time.
func isBaffling(o executor.Observation) bool {
	return uncountable.MatchString(o.Value.Text) || o.Aspect == executor.Instant && isRemote(o.Value.Text)
}

// doubtsOfChecks counts the doubts that a case's checks raise, where the last call has accepted its arguments.
func (g *generator) doubtsOfChecks(c *Case, hasOddInput bool) int {
	checks := slices.DeleteFunc(slices.Clone(c.Checks), func(o executor.Observation) bool {
		return o.Subject == ErrorSubject(g.Catalog, c.Program)
	})
	all := func(holds func(executor.Observation) bool) bool {
		return !slices.ContainsFunc(checks, func(o executor.Observation) bool { return !holds(o) })
	}
	isVague := func(o executor.Observation) bool {
		return isBlank(o) || o.Aspect == executor.Length || o.Aspect == executor.IsNil
	}
	switch {
	case len(checks) == 0:
		return 0
	case slices.ContainsFunc(checks, isBaffling):
		return serious
	case all(isBlank) && !hasOddInput:
		return 0
	case all(isBlank): // Almost any nonsense gives an empty result.
		return slight
	case all(isVague): // A length says little about a result that is not empty.
		return serious
	}
	return 0
}

// garbage matches the signs of an input that the code could not handle: NaN, an infinity, or the replacement character.
var garbage = regexp.MustCompile(`\bNaN|[+-]Inf\b|\x{FFFD}`)

// showsGarbage reports whether a case's call gives a result that nobody can have meant, or that nobody could check by reading it.
func showsGarbage(c *Case) (shows bool) {
	for _, o := range c.Observations {
		o.Value.Walk(func(v *value) { shows = shows || utf8.ValidString(v.Text) && garbage.MatchString(v.Text) })
	}
	return shows || slices.ContainsFunc(c.Checks, isUnreadable)
}

// isUnreadable reports whether an observation holds more than a few bytes that are no text, or codes for a terminal.
func isUnreadable(o executor.Observation) (is bool) {
	const longestBinary, mostEscapes = 20, 4
	o.Value.Walk(func(v *value) {
		is = is || len(v.Text) > longestBinary && !utf8.ValidString(v.Text) || strings.Count(v.Text, "\x1b") > mostEscapes
	})
	return is
}

var longNumber = regexp.MustCompile(`^\d{3,}[1-9]$`)

// isMagic reports whether an observation is of a long number that a getter has worked out, and that a program does not spell. A
// reader could not tell where it comes from.
func isMagic(program value, o executor.Observation) bool {
	isOfGetter := strings.HasSuffix(o.Path, "()") && o.Value.Type != executor.StringType
	return isOfGetter && longNumber.MatchString(o.Value.Text) && !spells(program, o.Value.Text)
}
