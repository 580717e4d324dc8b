package finding

import "math"

// demoteTwins lowers the worth of each gap that repeats an earlier one, so that one kind of gap does not fill a short list.
// The gaps must be sorted by rank. A twin keeps its priority, since its fault would cost as much.
func demoteTwins(gaps []*gap) {
	const step, least = 0.7, 0.3
	for _, twins := range groupBy(gaps, (*gap).likeness) {
		for i, g := range twins {
			g.worth *= max(math.Pow(step, float64(i)), least)
		}
	}
}

// A likeness is the same for gaps whose tests would be copies of each other.
type likeness struct {
	pkg, input, check, shape string
}

// likeness goes by the words of the first case. Where that names no input the words say too little, and the form of the function decides.
func (g *gap) likeness() likeness {
	first := g.rows[0]
	if input := first.inputText(); input != "" {
		return likeness{pkg: g.lead().Package, input: input, check: first.checkText()}
	}
	if shape := g.subject.declaration.Shape(); shape != "" {
		return likeness{pkg: g.lead().Package, shape: shape}
	}
	return likeness{pkg: g.lead().Package, check: g.key}
}
