package search

import (
	"context"
	"go/constant"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file decides what a test may expect of an error's text. The wording of other packages changes with their versions, so
// a test expects the whole text only if it is all the package's own. Otherwise it looks for the package's phrase in it.

// runInDetail runs a batch, and adds an observation for each phrase of the package that an error's text holds.
func (s *searcher) runInDetail(ctx context.Context, mutant string, batch executor.Batch) (Run, error) {
	run, err := s.Runner.Run(ctx, mutant, batch)
	for i := range run.Outcomes {
		outcome := &run.Outcomes[i]
		for _, o := range outcome.Observations {
			outcome.Observations = append(outcome.Observations, s.phrasesIn(o)...)
		}
	}
	return run, err
}

// phrasesIn returns a Phrase observation for each of the package's phrases that a Message observation contains. It skips phrases
// of a single word, which would say too little.
func (s *searcher) phrasesIn(message executor.Observation) (found []executor.Observation) {
	if message.Aspect != executor.Message {
		return nil
	}
	for _, phrase := range s.phrases {
		if strings.Contains(phrase, " ") && strings.Contains(message.Value.Text, phrase) {
			o := message
			o.Aspect, o.Value.Text = executor.Phrase, phrase
			found = append(found, o)
		}
	}
	return found
}

// messageIn returns the text of the error that a call has returned, or "".
func messageIn(observations []executor.Observation) string {
	for _, o := range observations {
		if o.Subject < 0 && o.Aspect == executor.Message && o.Path == "" {
			return o.Value.Text
		}
	}
	return ""
}

// haveSamePhrases reports whether two messages hold some of the package's phrases, and the same ones.
func (g *generator) haveSamePhrases(a, b string) bool {
	return slices.ContainsFunc(g.phrases, func(phrase string) bool { return strings.Contains(a, phrase) }) &&
		!slices.ContainsFunc(g.phrases, func(phrase string) bool { return strings.Contains(a, phrase) != strings.Contains(b, phrase) })
}

// plainWords matches the words with which a clause of a message begins, if there are at least two.
var plainWords = regexp.MustCompile(`^[a-z]+( [a-zA-Z']+\b)+`)

// looseEnd matches the words that lead up to a value which has been cut off.
var looseEnd = regexp.MustCompile(` (of type|of|for|to|in|at|from)$`)

// causeIn returns the [Case.Cause] in an error's text. That ends with its deepest cause, so it is the last clause which begins with
// plain words.
func (s *searcher) causeIn(message string) (cause string) {
	for clause := range strings.SplitSeq(quotation.ReplaceAllString(message, "?"), ": ") {
		if words := plainWords.FindString(clause); words != "" && !s.isLocal(words) {
			cause = looseEnd.ReplaceAllString(words, "")
		}
	}
	return cause
}

// withoutLesserPhrases drops each phrase that is part of a longer phrase, or of a message that can be checked whole.
func withoutLesserPhrases(observations []executor.Observation) []executor.Observation {
	return slices.DeleteFunc(slices.Clone(observations), func(o executor.Observation) bool {
		return o.Aspect == executor.Phrase && slices.ContainsFunc(observations, func(other executor.Observation) bool {
			isLonger := other.Aspect == executor.Phrase && other.Value.Text != o.Value.Text && strings.Contains(other.Value.Text, o.Value.Text)
			return other.Subject == o.Subject && other.Path == o.Path && (other.Aspect == executor.Message || isLonger)
		})
	})
}

// feignsPhrase reports whether a phrase of the package is in a case's error only because the error quotes a made-up text.
func (g *generator) feignsPhrase(c *Case, s slot) bool {
	return strings.Contains(s.Text, " ") && !g.isExample(s) && slices.ContainsFunc(g.phrases, func(phrase string) bool {
		return strings.Contains(phrase, " ") && strings.Contains(s.Text, phrase) &&
			slices.ContainsFunc(c.Observations, func(o executor.Observation) bool { return isWording(o) && strings.Contains(o.Value.Text, phrase) })
	})
}

// isWording reports whether an observation is of an error's text.
func isWording(o executor.Observation) bool {
	return o.Aspect == executor.Message || o.Aspect == executor.Phrase
}

// isOwnMessage reports whether each clause of an error's text is the package's own, or quotes an argument.
func (s *searcher) isOwnMessage(program value, message string) bool {
	var arguments string
	program.Walk(func(v *value) { arguments += strings.ToLower(v.Text) + "\n" })
	if slices.Contains(strings.Split(arguments, "\n"), strings.ToLower(message)) {
		return true // The call hands back an error that the program has made.
	}
	isOwn := func(clause string) bool {
		return slices.ContainsFunc(s.phrases, func(phrase string) bool { return strings.Contains(clause, phrase) })
	}
	// A phrase of one word may also turn up in another package's message. So each longer word outside quotes must come from the
	// package's phrases or from an argument.
	for word := range wordsOf(quotation.ReplaceAllString(message, "")) {
		const shortest = 4
		isIn := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(word)) }
		if len(word) >= shortest && !isIn(arguments) && !slices.ContainsFunc(s.phrases, isIn) {
			return false
		}
	}
	return isOwn(message) && !slices.ContainsFunc(strings.Split(message, ": "), func(clause string) bool {
		return !isOwn(clause) && strings.Contains(clause, " ") && !strings.Contains(arguments, strings.ToLower(strings.Trim(clause, `"'`)))
	})
}

var quotation = regexp.MustCompile(`"[^"]*"`)

// betweenPhrases matches what separates the phrases of a format string: a verb such as %q, or a colon and a space.
var betweenPhrases = regexp.MustCompile(`%[-+# \d.*\[\]]*[a-zA-Z]|: `)

// phrasesOf returns the package's phrases: the pieces of its string constants that would appear unchanged in a message. For
// example, "cannot parse %q: empty name" gives "cannot parse" and "empty name".
func phrasesOf(constants []constant.Value) (phrases []string) {
	const shortest = 5
	for _, c := range constants {
		if c.Kind() == constant.String {
			for _, phrase := range betweenPhrases.Split(constant.StringVal(c), -1) {
				if phrase = strings.TrimSpace(phrase); len(phrase) >= shortest {
					phrases = append(phrases, phrase)
				}
			}
		}
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}
