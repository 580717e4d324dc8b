package search

import (
	"regexp"
	"slices"
	"strings"
)

// This file has the texts that stand where the content does not matter.

// placeholders returns the texts to pass for a parameter or a field where any text will do, the best first. The best is the
// parameter's own name, unless that is very short.
func placeholders(name string) []string {
	if len(name) < 3 {
		return []string{"abc", "def", "xyz"}
	}
	return []string{strings.ToLower(name[:1]) + name[1:], "other", "abc"}
}

var separator = regexp.MustCompile(`[[:punct:] ]`)

// withPlaceholders returns a text that has another placeholder before, between and after the separators of the given one, such as
// "abc=def" for "0=". It returns "" if there are too few placeholders.
func withPlaceholders(text string) string {
	words, separators := placeholders(""), separator.FindAllString(text, -1)
	if len(separators) >= len(words) {
		return ""
	}
	for i, between := range separators {
		words[i] += between
	}
	return strings.Join(words[:len(separators)+1], "")
}

// placeholderPaths returns the texts to pass where any path of a URL will do.
func placeholderPaths() []string { return []string{"/abc", "/def"} }

// IsPlaceholder reports whether a text is one of the [placeholders] for a parameter or a field with the given name.
func IsPlaceholder(text, name string) bool { return slices.Contains(placeholders(name), text) }

// filler returns a text of which nothing matters but its length. Its bytes differ, so that a test notices if any is misplaced.
func filler(length int) string {
	const digits = "0123456789abcdef"
	return strings.Repeat(digits, length/len(digits)+1)[:length]
}

// IsFiller reports whether a text is a [filler] that is too long to be taken for a number, and short enough to be written out.
func IsFiller(text string) bool {
	return len(text) > 10 && len(text) <= 48 && text == filler(len(text))
}
