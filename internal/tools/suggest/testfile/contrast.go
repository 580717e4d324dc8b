package testfile

import (
	"slices"
	"strings"
)

// A contrast knows in which inputs the rows of a test differ.
type contrast struct {
	inputs map[*row][]input // those that not all rows have, unless there is only one row
	counts map[input]int    // of the rows that have each
	// key is the place whose value tells most rows apart by itself, if there is one.
	key string
}

func contrastOf(rows []*row) contrast {
	const fewRows = 4
	c := contrast{inputs: map[*row][]input{}, counts: map[input]int{}}
	for _, r := range rows {
		for _, in := range r.inputs() {
			if !slices.Contains(c.inputs[r], in) {
				c.inputs[r] = append(c.inputs[r], in)
				c.counts[in]++
			}
		}
	}
	seen, values := map[input]bool{}, map[string]int{} // The second counts the different ordinary values of each place.
	for _, r := range rows {
		c.inputs[r] = slices.DeleteFunc(c.inputs[r], func(in input) bool {
			return c.counts[in] == len(rows) && (len(rows) > 1 || in.prominence == awkward)
		})
		for _, in := range c.inputs[r] {
			if in.prominence != ordinary || seen[in] {
				continue
			}
			seen[in] = true
			if values[in.place]++; len(rows) > fewRows && 4*values[in.place] >= 3*len(rows) && values[in.place] > values[c.key] {
				c.key = in.place
			}
		}
	}
	return c
}

// ways returns a few ways to describe a row's inputs, the best first.
func (c contrast) ways(r *row) (ways []string) {
	inputs := c.inputs[r]
	if keyed := slices.DeleteFunc(slices.Clone(inputs), func(in input) bool { return in.place != c.key && in.prominence != notable }); c.key != "" && len(keyed) > 0 {
		ways = append(ways, c.join(keyed, 2))
	}
	if len(inputs) > 0 {
		ways = append(ways, c.join(inputs, 2), c.join(inputs, 1), c.join(inputs, 3))
	}
	return ways
}

// join joins up to n inputs with "and". It prefers the most prominent, and then those that the fewest rows have. An awkward one
// is taken only if there is no other, or if n is three, which is the last resort.
func (c contrast) join(inputs []input, n int) string {
	best := slices.SortedStableFunc(slices.Values(inputs), func(a, b input) int {
		if a.prominence != b.prominence {
			return int(a.prominence - b.prominence)
		}
		return c.counts[a] - c.counts[b]
	})
	if firstAwkward := slices.IndexFunc(best, func(in input) bool { return in.prominence == awkward }); firstAwkward > 0 && n < 3 {
		best = best[:firstAwkward]
	}
	best = best[:min(len(best), n)]
	var texts []string
	for _, in := range inputs {
		if slices.Contains(best, in) {
			texts = append(texts, in.text)
		}
	}
	return strings.Join(texts, " and ")
}
