// Package humanize writes counts as people read them.
package humanize

import "strconv"

// Number writes a count with its thousands separated, as in "12,000".
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes a count with its noun, as in "1 mutant" and "2 mutants".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}
