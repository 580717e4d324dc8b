package search

import (
	"go/types"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file decides what a test may check, and what it does.

// noError is the subject that stands for the error of a call which returns none.
const noError = 1 << 30

// ErrorSubject returns the subject of the observations that tell of a program's error.
func ErrorSubject(c *catalog.Catalog, program executor.Value) int {
	if results := c.Funcs[program.Func].Results; len(results) > 0 && results[len(results)-1] == executor.ErrorType {
		return -len(results)
	}
	return noError
}

// Fails reports whether the last call of a case returns an error.
func (c *Case) Fails(errorSubject int) bool {
	return slices.ContainsFunc(c.Observations, func(o executor.Observation) bool {
		return o.Subject == errorSubject && o.Aspect == executor.IsNil && o.Value.Text == "false"
	})
}

// isCheckable reports whether a test would check anything, and could say whether the call fails.
func (s *searcher) isCheckable(program value, steady []executor.Observation) bool {
	subject := ErrorSubject(s.Options.Catalog, program)
	return slices.ContainsFunc(steady, func(o executor.Observation) bool {
		return subject == noError || o.Subject == subject && o.Aspect == executor.IsNil
	})
}

// incidental matches an address, a place in the source, a stack trace, a complaint of package fmt, or a duration that has overflowed.
var incidental = regexp.MustCompile(`0x[0-9a-f]{6,}|\.(go|s):\d|goroutine \d|\bgo1\.\d|gomut|%!|2562047h`)

// isPortable reports whether an observation that is steady here would also hold on another machine, with another version of Go,
// and after a change to what the package keeps to itself.
func (s *searcher) isPortable(program value, o executor.Observation) bool {
	portable := (o.Aspect != executor.Message || s.isOwnMessage(program, o.Value.Text)) &&
		(IsExported(s.Options.Catalog, o.Value) || !IsExported(s.Options.Catalog, program))
	o.Value.Walk(func(v *value) {
		isForeign := v.Kind == executor.Struct && isMadeByHelper(s.Types[v.Type])
		portable = portable && !isForeign && !incidental.MatchString(v.Text) && !slices.ContainsFunc(s.Local, func(local string) bool { return strings.Contains(v.Text, local) })
	})
	return portable
}

// isBeside reports whether an observation is that of a package-level variable, or of a receiver which the last call does not change. It tells of another method,
// and belongs in the test of that one.
func (s *searcher) isBeside(program value, o executor.Observation) bool {
	f := s.Funcs[program.Func]
	isOfVariable := o.Subject == 1 && program.Items[0].Kind == executor.Call && s.Funcs[program.Items[0].Func].Form == catalog.Named
	return isOfVariable || isOfOwnReceiver(f, o) && !f.MayChangeReceiver()
}

// isOfOwnReceiver reports whether a program's last call is of a method that the package declares, and an observation is of its receiver.
func isOfOwnReceiver(last *catalog.Func, o executor.Observation) bool {
	const receiver = 1
	return o.Subject == receiver && last.Form == catalog.Method && last.Declaration != nil
}

// arePortable reports whether the values that a program makes on its way are free of addresses and paths. A result that comes from
// one of those may be steady here, and yet be another elsewhere.
func (s *searcher) arePortable(program value, parts map[string][]executor.Observation) bool {
	return !slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(parts))...), func(o executor.Observation) bool {
		return o.Path == "" && o.Aspect == executor.Equals && !s.isPortable(program, o)
	})
}

// chooseChecks makes a case the one for a mutant. It checks whether its call fails, its plain results, and whatever else
// the difference needs. It reports false if there is none, or none that is worth a test.
func (s *searcher) chooseChecks(c *Case, h *hunt, d *difference) bool {
	target := h.Target
	if d == nil || !s.isMeant(c, target) || len(d.in) == 0 && !s.isAbout(c.Program, h) {
		return false
	}
	errorSubject := ErrorSubject(s.Options.Catalog, c.Program)
	fails := c.Fails(errorSubject)
	c.Checks = slices.DeleteFunc(slices.Clone(c.Observations), func(o executor.Observation) bool {
		if o.Subject == errorSubject {
			return o.Aspect != executor.IsNil
		}
		return fails || o.Subject >= 0 || o.Path != "" || o.Aspect != executor.Equals && o.Aspect != executor.Instant
	})
	c.madeFor, c.awkwardness = target.ID, 0
	// What an odd input gives may be an accident, but that it causes no panic is not. So that is all that the test asks.
	if len(d.in) == 0 && errorSubject == noError && !s.isRefused(c) && s.doubtsOfInput(c.Program, false) > s.doubtsOfInput(c.Program, true) {
		c.Checks, c.Observations, c.doubts = nil, nil, s.doubtsOfInput(c.Program, true)
		return true
	}
	if !c.fails(d) {
		check := plainest(d.in)
		c.Checks, c.awkwardness = append(c.Checks, check), awkwardness(check)
		// A message that never leaves the package is nobody's concern, and nobody promises a half-made result beside an error.
		isHalfMade := fails && check.Subject < 0 && check.Subject != errorSubject && (!isBlank(check) || check.Path != "" && check.Path != ".String()")
		// What an initialiser has set up is better checked by a call that uses it than beside one that fails.
		isIdle := fails && target.AtStart && check.Subject != errorSubject
		// That a part is not nil says nothing of what it should be.
		isVague := check.Aspect == executor.IsNil && !isBlank(check) && (check.Path != "" || check.Subject >= 0)
		if isHalfMade || isIdle || isVague || isWording(check) && !IsExported(s.Options.Catalog, c.Program) {
			return false
		}
	}
	// To say which error it is keeps a test from passing for the wrong reason.
	isOfError := func(aspect executor.Aspect) func(executor.Observation) bool {
		return func(o executor.Observation) bool {
			return o.Subject == errorSubject && o.Path == "" && o.Aspect == aspect
		}
	}
	if i := slices.IndexFunc(c.Observations, isOfError(executor.Sentinel)); fails && i >= 0 && s.Funcs[c.Observations[i].Value.Func].Object.Pkg() == s.Package && !has(c.Checks, c.Observations[i]) {
		c.Checks = slices.Insert(c.Checks, 0, c.Observations[i])
	}
	for _, aspect := range []executor.Aspect{executor.Message, executor.Phrase} {
		if i := slices.IndexFunc(c.Observations, isOfError(aspect)); fails && i >= 0 && len(c.Checks) == 1 && IsExported(s.Options.Catalog, c.Program) {
			c.Checks = append(c.Checks, c.Observations[i])
		}
	}
	// A test that only asks for no error, or for no panic, says too little.
	others := slices.DeleteFunc(slices.Clone(c.Observations), func(o executor.Observation) bool {
		return o.Subject == errorSubject || o.Subject >= 0 && (len(s.Funcs[c.Program.Func].Results) > 1 || !s.isEffect(c.Program, o))
	})
	if !fails && len(others) > 0 && !slices.ContainsFunc(c.Checks, func(o executor.Observation) bool { return o.Subject != errorSubject }) {
		if telling := slices.DeleteFunc(slices.Clone(others), isBlank); len(telling) > 0 {
			others = telling
		}
		c.Checks = append(c.Checks, plainest(others))
	}
	c.doubts = s.doubtsOf(c)
	// That a call returns something is no test of it. Another case will use what it returns.
	return !showsGarbage(c) && slices.ContainsFunc(c.Checks, func(o executor.Observation) bool {
		return o.Subject == errorSubject || o.Aspect != executor.IsNil || isBlank(o)
	})
}

// isAbout reports whether the function that a program tests can lead to a mutant. If it cannot, and the mutant shows only by a
// panic, that panic comes from a call which merely sets the test up, and the test would not say what it is for.
func (s *searcher) isAbout(program value, h *hunt) bool {
	// No call graph shows the way to a function that is only called through a variable.
	if h.AtStart || !slices.ContainsFunc(h.entries, func(f *catalog.Func) bool { return f.Exported }) {
		return true
	}
	for call := program; call.Kind == executor.Call || call.Kind == executor.Prepared; call = call.Items[0] {
		if call.Kind == executor.Prepared {
			continue
		}
		f := s.Funcs[call.Func]
		isImplementation := func(entry *catalog.Func) bool {
			return f.Form == catalog.Method && entry.Form == catalog.Method && entry.Object.Name() == f.Object.Name()
		}
		if f.Declaration != nil {
			return slices.Contains(h.entries, f)
		} else if slices.ContainsFunc(h.entries, isImplementation) || len(call.Items) == 0 {
			return true
		}
	}
	return true
}

// isEffect reports whether an observation of an argument may tell of what the call has done, and not only of what it was given.
func (s *searcher) isEffect(program value, o executor.Observation) bool {
	if f := s.Funcs[program.Func]; isOfOwnReceiver(f, o) && !f.Declaration.ChangesReceiver {
		return false
	}
	isGiven := false
	program.Walk(func(v *value) { isGiven = isGiven || o.Path == "" && len(v.Items) > 0 && isSame(*v, o.Value) })
	return o.Aspect != executor.IsNil && (o.Aspect != executor.Length || o.Path != "") && !isGiven && !isBlank(o)
}

// zeroText matches the ways in which a zero value prints, such as false, 0.00 and 0000-0000.
var zeroText = regexp.MustCompile(`^(false|\x00*|0[-.0]*)$`)

// isBlank reports whether an observation is that of a zero value, however that prints.
func isBlank(o executor.Observation) bool {
	if o.Aspect == executor.IsNil {
		return o.Value.Text == "true"
	}
	blank := true
	o.Value.Walk(func(v *value) { blank = blank && zeroText.MatchString(v.Text) })
	return blank
}

func plainest(observations []executor.Observation) executor.Observation {
	return slices.MinFunc(observations, func(a, b executor.Observation) int { return awkwardness(a) - awkwardness(b) })
}

// awkwardness ranks the ways to tell one difference. The text of an error comes late, since it is the most likely to change.
func awkwardness(o executor.Observation) int {
	rank := 2*strings.Count(o.Path, ".") + 3*strings.Count(o.Path, "[") + len(o.Value.Items)/3
	// A value's text shows all of it, and any other method only a part that the reader must work out.
	if strings.HasSuffix(o.Path, ".String()") {
		rank--
	} else if strings.HasSuffix(o.Path, "()") {
		rank++
	}
	if o.Subject >= 0 {
		rank += 3
	}
	return rank + map[executor.Aspect]int{executor.IsNil: 4, executor.Length: 4, executor.Wraps: 15, executor.Message: 20, executor.Phrase: 20}[o.Aspect]
}

// isPresentable reports whether a reader could make sense of a shrunk program. With a float at the edge of what the type can hold,
// the result may also depend on the processor.
func (s *searcher) isPresentable(program value) bool {
	const oddest, longestFloat, longestBinary = 100, 13, 20
	presentable := s.oddness(program) <= oddest
	program.Walk(func(v *value) {
		presentable = presentable && (v.Kind != executor.Literal || !s.Types[v.Type].Is(types.IsFloat) || len(v.Text) <= longestFloat) && !s.isArbitrary(v) &&
			(len(v.Text) <= longestBinary || isText(v.Text)) && (v.Kind != executor.List || !isSpelledOut(s.Types[v.Type]))
	})
	return presentable
}

// isText reports whether some bytes can be shown as characters.
func isText(bytes string) bool { return utf8.ValidString(bytes) }

// isArbitrary reports whether a value is a long integer that is neither round nor next to a power of two.
func (s *searcher) isArbitrary(v *value) bool {
	const longest = 10
	digits := strings.TrimPrefix(v.Text, "-")
	n, ok := new(big.Int).SetString(digits, 10)
	if !ok || v.Kind != executor.Literal || !s.Types[v.Type].Is(types.IsInteger) || len(strings.TrimRight(digits, "09")) <= longest {
		return false
	}
	return !slices.ContainsFunc([]int64{-1, 0, 1}, func(step int64) bool {
		near := new(big.Int).Add(n, big.NewInt(step))
		return int(near.TrailingZeroBits()) == near.BitLen()-1
	})
}
