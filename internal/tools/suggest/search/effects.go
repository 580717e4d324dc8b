package search

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// addEffects adds checks to a case whose last call has no results. Such a call exists for what it does to its arguments, so a
// test that checked only what its mutant needs could miss the point. The test of a middleware that sets a header, for example,
// might check only that the next handler is called.
//
// parts has what can be observed of the program's values before the last call; see [searcher.evaluateParts].
func (s *searcher) addEffects(c *Case, parts map[string][]executor.Observation) {
	const mostChecks = 3
	if len(s.Funcs[c.Program.Func].Results) > 0 {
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
		if o.Subject < 0 || o.Subject >= len(nodes) || isOfOwnReceiver(s.Funcs[c.Program.Func], o) || isResult[nodes[o.Subject]] || isChecked {
			return true
		}
		if o.Aspect == executor.Calls {
			return o.Value.Type != executor.IntType
		}
		_, isKnown := parts[keyOf(*nodes[o.Subject])]
		// A sentence that is not the package's own may change with another version of Go.
		isForeign := o.Value.Type == executor.StringType && strings.Contains(o.Value.Text, " ") && !s.isOwnMessage(c.Program, o.Value.Text)
		return !isKnown || isForeign || o.Aspect != executor.Equals || o.Path == "" || isBlank(o) || heldBefore(c.Program, o, parts)
	})
	effects = append(effects, s.receivedBy(c)...)
	slices.SortStableFunc(effects, func(a, b executor.Observation) int { return awkwardness(a) - awkwardness(b) })
	// The last check stays the one that the case was made for, since the case is named after it.
	c.Checks = slices.Concat(effects[:min(len(effects), max(mostChecks-len(c.Checks), 0))], c.Checks)
	// A list of all that a callback has received counts its calls too, and so takes the place of that check.
	all := slices.Clone(c.Checks)
	c.Checks = slices.DeleteFunc(c.Checks, func(count executor.Observation) bool {
		return count.Value.Type == executor.IntType && slices.ContainsFunc(all, func(o executor.Observation) bool {
			node, parameter := executor.CallbackOf(o.Subject)
			return isReceivedIn(o, count) && s.Types[nodes[node].Type].CollectsArguments(parameter)
		})
	})
}

// receivedBy returns what a callback of the last call has been given, as far as a case does not check that yet and could compare it
// whole. The count of an iterator's calls says nothing of what it yields.
func (s *searcher) receivedBy(c *Case) []executor.Observation {
	return slices.DeleteFunc(slices.Clone(c.Observations), func(o executor.Observation) bool {
		isArgument := func(count executor.Observation) bool {
			return isReceivedIn(o, count) && callsOwnArgument(s.Options.Catalog, c.Program, count)
		}
		return isBlank(o) || has(c.Checks, o) || !slices.ContainsFunc(c.Observations, isArgument)
	})
}

// yieldsOnce returns [Case.yieldsOnce].
func (g *generator) yieldsOnce(c *Case) bool {
	f := g.Funcs[c.Program.Func]
	isIterator := f.Form == catalog.Invoke && len(f.Params) == 2 && len(f.Results) == 0 && slices.Equal(g.Types[f.Params[1]].Results, []int{executor.BoolType})
	return isIterator && slices.ContainsFunc(c.Observations, func(o executor.Observation) bool {
		return o.Aspect == executor.Calls && (o.Value.Text == "1" || len(o.Value.Items) == 1) && isOfOwnArgument(c.Program, o)
	})
}

// isReceivedIn reports whether one observation is of the whole of what a callback has received for a parameter, and another is of
// the same callback's calls.
func isReceivedIn(o, calls executor.Observation) bool {
	node, parameter := executor.CallbackOf(o.Subject)
	return parameter >= 0 && o.Aspect == executor.Equals && o.Path == "" && calls.Aspect == executor.Calls && calls.Subject == node
}

// heldBefore reports whether an observation of an argument was true of it before the program's last call too.
func heldBefore(program value, o executor.Observation, parts map[string][]executor.Observation) bool {
	v := nodeAt(&program, o.Subject)
	if v == nil {
		return false
	}
	o.Subject = -1 - v.Result // In parts the value was run by itself, so there it is a result.
	return has(parts[keyOf(*v)], o)
}

// checksOnlyItsSetUp reports whether a case's last call has no results, and all that the case checks was true before that call, and
// is not blank. The test would be named for a function of which it shows nothing. That a call leaves a value empty may be the point.
func (g *generator) checksOnlyItsSetUp(c *Case, parts map[string][]executor.Observation) bool {
	return len(g.Funcs[c.Program.Func].Results) == 0 &&
		!slices.ContainsFunc(c.Checks, func(o executor.Observation) bool { return isBlank(o) || !heldBefore(c.Program, o, parts) })
}

// onlyHandsOn reports whether all that a case shows is that its call leads to one callback, which is not the call's own argument.
// A wrapper that did nothing else would pass too, and the number of calls may be no promise.
func (g *generator) onlyHandsOn(c *Case, parts map[string][]executor.Observation) bool {
	checks := slices.DeleteFunc(slices.Clone(c.Checks), func(o executor.Observation) bool {
		isOnlyStored := o.Aspect == executor.Calls && isBlank(o) && isOfOwnArgument(c.Program, o)
		return o.Subject == ErrorSubject(g.Catalog, c.Program) || heldBefore(c.Program, o, parts) || isOnlyStored
	})
	return len(checks) == 1 && checks[0].Aspect == executor.Calls && !callsOwnArgument(g.Catalog, c.Program, checks[0])
}

// callsOwnArgument reports whether an observation is of a callback that is passed directly to the last call, and the function
// called is the package's own or a function value. Calling the callback is then the function's purpose, as with a ForEach,
// unless the function's name says that it keeps the callback for later.
func callsOwnArgument(c *catalog.Catalog, program value, o executor.Observation) bool {
	f := c.Funcs[program.Func]
	return isOfOwnArgument(program, o) && (f.Declaration != nil && !keepsArgument.MatchString(f.Object.Name()) || f.Form == catalog.Invoke)
}

var keepsArgument = regexp.MustCompile(`^(Set|Add|Register|Use|With)($|[A-Z])`)

// isOfOwnArgument reports whether an observation is of a value that is passed directly to the last call.
func isOfOwnArgument(program value, o executor.Observation) bool {
	node := 1
	for _, argument := range program.Items {
		if node == o.Subject {
			return true
		}
		argument.Walk(func(*value) { node++ })
	}
	return false
}
