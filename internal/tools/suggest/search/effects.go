package search

import (
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// addEffects adds checks to a case whose last call has no results. Such a call exists for what it does to its arguments, so a
// test that checked only what its mutant needs could miss the point. The test of a middleware that sets a header, for example,
// might check only that the next handler is called.
//
// parts has what can be observed of the program's values before the last call; see [searcher.evaluateParts].
func (g *generator) addEffects(c *Case, parts map[string][]executor.Observation) {
	const mostChecks = 3
	if len(g.Funcs[c.Program.Func].Results) > 0 {
		return
	}
	var nodes []*value
	isResult := map[*value]bool{} // the nodes that a callback returns, which are never checked
	c.Program.Walk(func(v *value) {
		nodes = append(nodes, v)
		for i := range v.Items {
			isResult[&v.Items[i]] = v.Kind == executor.Callback
		}
	})
	effects := slices.DeleteFunc(slices.Clone(c.Observations), func(o executor.Observation) bool {
		isChecked := slices.ContainsFunc(c.Checks, func(check executor.Observation) bool {
			return check.Path == o.Path && (check.Subject == o.Subject || o.Path != "")
		})
		if o.Subject < 0 || o.Subject >= len(nodes) || isOfOwnReceiver(g.Funcs[c.Program.Func], o) || isResult[nodes[o.Subject]] || isChecked {
			return true
		}
		if o.Aspect == executor.Calls {
			return o.Value.Type != executor.IntType
		}
		before, isKnown := parts[keyOf(*nodes[o.Subject])]
		// In parts the value was run by itself, so there it is a result, with a negative subject.
		o.Subject = -1 - nodes[o.Subject].Result
		return !isKnown || o.Aspect != executor.Equals || o.Path == "" || isBlank(o) || has(before, o)
	})
	slices.SortStableFunc(effects, func(a, b executor.Observation) int { return awkwardness(a) - awkwardness(b) })
	// The last check stays the one that the case was made for, since the case is named after it.
	c.Checks = slices.Concat(effects[:min(len(effects), max(mostChecks-len(c.Checks), 0))], c.Checks)
}
