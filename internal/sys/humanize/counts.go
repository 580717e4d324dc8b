package humanize

import "strings"

// Counts is a list of labelled numbers, such as "8 killed, 2 survived".
type Counts struct{ parts []string }

// Add appends a number and its label, unless there is nothing to count.
func (c *Counts) Add(n int, label string) {
	if n > 0 {
		c.parts = append(c.parts, Number(n)+" "+label)
	}
}

func (c *Counts) String() string { return strings.Join(c.parts, ", ") }
