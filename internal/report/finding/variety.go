package finding

import "math"

// demoteTwins lowers the worth of each twin, which is a draft with the same likeness as an earlier one, so that one kind of
// finding does not fill a short list. Each further twin loses another 30%, down to 30% of its worth. The drafts must be sorted by
// rank. A twin keeps its priority, since its bug would cost as much.
func demoteTwins(drafts []*draft) {
	const step, least = 0.7, 0.3
	for _, twins := range groupBy(drafts, (*draft).likeness) {
		for i, d := range twins {
			d.worth *= max(math.Pow(step, float64(i)), least)
		}
	}
}

// A likeness is a key that is equal for drafts whose tests would be near copies of each other.
type likeness struct {
	pkg, input, check, shape string
}

// likeness returns the words of the first row's input and check. If the row names no input, its words say too little, so the
// shape of the function's syntax is used. A draft with neither gets its own key, and so has no twin.
func (d *draft) likeness() likeness {
	first := d.rows[0]
	if input := first.inputText(); input != "" {
		return likeness{pkg: d.lead().Package, input: input, check: first.checkText()}
	}
	if shape := d.subject.declaration.Shape(); shape != "" {
		return likeness{pkg: d.lead().Package, shape: shape}
	}
	return likeness{pkg: d.lead().Package, check: d.key}
}
