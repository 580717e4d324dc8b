package testfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
)

// This file describes what a row expects, for its name.

// outcome says what a row expects, if that is short. The last check is the one that the case was made for, so an earlier one is
// taken only if it says more.
func (r *row) outcome() (vague string) {
	for _, o := range slices.Backward(r.Checks) {
		if o.Aspect == executor.IsNil && o.Path == "" && o.Subject != search.ErrorSubject(r.Catalog, r.Program) {
			continue
		}
		said := r.outcomeOf(o)
		if !isVague(said) && said != accepted {
			return said
		}
		vague = cmp.Or(vague, said)
	}
	return vague
}

// accepted is the outcome of a call that returns no error.
const accepted = "is accepted"

// isVague reports whether an outcome names no value.
func isVague(outcome string) bool {
	return outcome == "" || outcome == "writes output" || strings.HasPrefix(outcome, "sets ")
}

// outcomeOf says what one check expects, or returns "" if that is too long.
func (r *row) outcomeOf(o executor.Observation) string {
	part := r.names[o.Subject]
	if words := word.FindAllString(strings.TrimSuffix(o.Path, ".String()"), -1); len(words) > 0 {
		part = words[len(words)-1]
	}
	const longestValue = 20
	text := o.Value.Text
	if constants := r.Types[o.Value.Type].ConstantsFor(text); len(constants) == 1 {
		text = constants[0].Name()
	}
	isShort := o.Aspect == executor.Equals && o.Value.Kind == executor.Literal && text != "" && sanitize(text) == text && len(text) <= longestValue
	isEmpty := o.Aspect == executor.Equals && text == "" && len(o.Value.Items) == 0
	isBuffer := o.Subject >= 0 && o.Path == ".String()" && r.isOfBuffer(o)
	switch {
	case o.Subject == search.ErrorSubject(r.Catalog, r.Program):
		return accepted
	case o.Aspect == executor.Calls && isZero(o.Value):
		return "does not call " + r.callbacks[o.Subject]
	case o.Aspect == executor.Calls:
		return "calls " + r.callbacks[o.Subject]
	case isBuffer && isEmpty:
		return "writes nothing"
	case isBuffer:
		return "writes output"
	case isShort && (part == r.names[o.Subject] || len(r.Checks) == 1):
		return "gives " + text
	case isShort:
		return "gives " + part + " " + text
	case isEmpty && part != "":
		return "leaves " + part + " empty"
	case isEmpty:
		return "gives nothing"
	case o.Subject >= 0 && part != r.names[o.Subject]:
		return "sets " + part
	}
	return ""
}

// isOfBuffer reports whether an observation is of an argument that is a buffer.
func (r *row) isOfBuffer(o executor.Observation) bool {
	for v, node := range r.nodes {
		if node == o.Subject {
			return r.Types[v.Type].IsBufferPointer()
		}
	}
	return false
}
