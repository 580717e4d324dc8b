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

// This file decides which observations a test may check, and which of those it does check.
//
// An observation's Subject is negative for a result of the last call: -1 for the first, -2 for the second. Otherwise it numbers a
// node of the program, so 1 is the receiver or the first argument.

// noError is what [ErrorSubject] returns for a call that has no error result. No observation has this subject.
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

// NamesItsError reports whether a case checks which error its call returns: by a sentinel, or by some of the text.
func (c *Case) NamesItsError() bool {
	return slices.ContainsFunc(c.Checks, func(o executor.Observation) bool {
		return o.Subject < 0 && o.Path == "" && (isWording(o) || o.Aspect == executor.Sentinel)
	})
}

// isCheckable reports whether the steady observations give a test anything to check. For a call with an error result, they must
// include whether the error is nil.
func (s *searcher) isCheckable(program value, steady []executor.Observation) bool {
	subject := ErrorSubject(s.Options.Catalog, program)
	return slices.ContainsFunc(steady, func(o executor.Observation) bool {
		return subject == noError || o.Subject == subject && o.Aspect == executor.IsNil
	})
}

// incidental matches an address, a place in the source, a stack trace, a complaint of package fmt, or a duration that has overflowed.
var incidental = regexp.MustCompile(`0x[0-9a-f]{6,}|\.(go|s):\d|goroutine \d|\bgo1\.\d|gomut|%!|2562047h`)

// isPortable reports whether an observation that is steady here would also hold on another machine, with another version of Go,
// and after a change to the package's unexported names.
func (s *searcher) isPortable(program value, o executor.Observation) bool {
	// The body of a response may come from package http, as that of a redirect does.
	isProse := o.Aspect == executor.Message || o.Path == ".Body.String()" && strings.Contains(o.Value.Text, " ")
	portable := (!isProse || s.isOwnMessage(program, o.Value.Text)) &&
		(IsExported(s.Options.Catalog, o.Value) || !IsExported(s.Options.Catalog, program))
	o.Value.Walk(func(v *value) {
		isForeign := v.Kind == executor.Struct && isMadeByHelper(s.Types[v.Type])
		isForeign = isForeign || o.Path == ".Header()" && strings.Contains(v.Text, "; charset=") && !s.isConstant[v.Text] // The recorder has guessed it.
		portable = portable && !isForeign && !s.isLocal(v.Text)
	})
	return portable
}

// isLocal reports whether a text tells of this machine or this build.
func (s *searcher) isLocal(text string) bool {
	return incidental.MatchString(text) || slices.ContainsFunc(s.Local, func(local string) bool { return strings.Contains(text, local) })
}

// isUnrelated reports whether an observation says nothing about the last call: it is of a package-level variable that is the
// first argument, or of a receiver that the call does not change. Such a check belongs in the test of another method. And a
// receiver that the call has given back to a pool must not be looked at any more. Nor may a request: package http says that a
// handler should leave it alone, so what one does to it is no promise.
func (s *searcher) isUnrelated(program value, o executor.Observation) bool {
	f := s.Funcs[program.Func]
	isOfVariable := o.Subject == 1 && program.Items[0].Kind == executor.Call && s.Funcs[program.Items[0].Func].Form == catalog.Named
	observed := nodeAt(&program, o.Subject)
	isOfRequest := observed != nil && s.Types[observed.Type].IsRequestPointer() && f.Form == catalog.Method && f.Object.Name() == "ServeHTTP"
	return isOfVariable || isOfRequest || isOfOwnReceiver(f, o) && (!f.MayChangeReceiver() || slices.Contains([]string{"Free", "Release"}, f.Object.Name()))
}

// isWithinNil reports whether an observation is of what a getter answers for a nil pointer. A test should check the nil itself.
func isWithinNil(o executor.Observation, all []executor.Observation) bool {
	return strings.Contains(o.Path, "()") && slices.ContainsFunc(all, func(whole executor.Observation) bool {
		return whole.Subject == o.Subject && whole.Aspect == executor.IsNil && isBlank(whole) && strings.HasPrefix(o.Path, whole.Path+".")
	})
}

// isOfSourcePlace reports whether an observation holds the name of a Go file that the program has not passed, or is of a field beside
// that, as a caller's line is. Those change with any edit.
func isOfSourcePlace(program value, o executor.Observation, all []executor.Observation) (is bool) {
	isSource := func(file string) bool {
		return (strings.HasSuffix(file, ".go") || strings.HasSuffix(file, ".s")) && !spells(program, file)
	}
	parent := func(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }
	o.Value.Walk(func(v *value) {
		i := slices.Index(v.Fields, "File")
		is = is || v.Kind == executor.Struct && i >= 0 && isSource(v.Items[i].Text)
	})
	return is || o.Value.Type != executor.BoolType && slices.ContainsFunc(all, func(file executor.Observation) bool {
		return file.Subject == o.Subject && strings.HasSuffix(file.Path, ".File") && parent(file.Path) == parent(o.Path) && isSource(file.Value.Text)
	})
}

// isOfOwnReceiver reports whether a program's last call is of a method that the package declares, and an observation is of its receiver.
func isOfOwnReceiver(last *catalog.Func, o executor.Observation) bool {
	const receiver = 1
	return o.Subject == receiver && last.Form == catalog.Method && last.Declaration != nil
}

// arePortable reports whether the intermediate values of a program are free of addresses and paths. A result that is computed
// from such a value may be steady here, and yet differ on another machine. For parts, see [searcher.evaluateParts].
func (s *searcher) arePortable(program value, parts map[string][]executor.Observation) bool {
	return !slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(parts))...), func(o executor.Observation) bool {
		return o.Path == "" && o.Aspect == executor.Equals && !s.isPortable(program, o)
	})
}

// chooseChecks sets a case's checks so that they kill a hunt's mutant, which changes the program as d says. The case checks
// whether its call fails, the results that can be compared whole, and whatever else is needed to notice the difference. It
// reports false if there is no difference, or none that is worth a test.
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
		return fails || o.Subject >= 0 || o.Path != "" || !slices.Contains([]executor.Aspect{executor.Equals, executor.Instant, executor.Sorted}, o.Aspect)
	})
	c.madeFor, c.awkwardness, c.hasOtherFault = target.ID, 0, fails && !c.fails(d) && !target.changesText()
	c.isRoundabout = !s.isAbout(c.Program, h) && slices.ContainsFunc(c.Program.Items, func(v value) bool {
		return v.Kind == executor.Call && s.Types[v.Type].IsStruct()
	})
	c.isRelayed = fails && s.isRelayed(c.Program, h) || s.isSetUpBy(c.Program, h)
	c.onlyRequotes = c.hasOtherFault && s.haveSamePhrases(c.message, d.message) && !slices.ContainsFunc(d.in, func(o executor.Observation) bool { return !isWording(o) })
	c.yieldsOnce = s.yieldsOnce(c)
	// Here the mutant keeps the call from returning, and the input is doubtful. The result for such an input may be an accident,
	// but that there is no panic is not. So the test only makes the call.
	if len(d.in) == 0 && errorSubject == noError && !s.isRefused(c) {
		if remaining := s.doubtsOfInput(c.Program, true); remaining < s.doubtsOfInput(c.Program, false) {
			c.Checks, c.Observations, c.doubts = nil, nil, remaining
			return true
		}
	}
	// If the default checks miss the difference, the least awkward observation that shows it is added.
	if !c.fails(d) {
		check, ok := s.checkFor(c, target, d)
		if !ok {
			return false
		}
		c.Checks, c.awkwardness = append(c.Checks, check), awkwardness(check)
	}
	// A test that expects an error should say which, or it may pass for the wrong reason. It names the package's sentinel if
	// there is one, and otherwise the message or a phrase of it.
	isOfError := func(aspect executor.Aspect) func(executor.Observation) bool {
		return func(o executor.Observation) bool {
			return o.Subject == errorSubject && o.Path == "" && o.Aspect == aspect
		}
	}
	if i := slices.IndexFunc(c.Observations, isOfError(executor.Sentinel)); fails && i >= 0 && s.Funcs[c.Observations[i].Value.Func].Object.Pkg() == s.Package && !has(c.Checks, c.Observations[i]) {
		c.Checks = slices.Insert(c.Checks, 0, c.Observations[i])
	}
	for _, aspect := range []executor.Aspect{executor.Message, executor.Phrase} {
		if i := slices.IndexFunc(c.Observations, isOfError(aspect)); fails && i >= 0 && !c.NamesItsError() && IsExported(s.Options.Catalog, c.Program) {
			c.Checks = slices.Insert(c.Checks, 0, c.Observations[i])
		}
	}
	// A test that only asks for no error, or for no panic, says too little. So it also checks one result or effect, if possible
	// one that is not a zero value.
	others := slices.DeleteFunc(slices.Clone(c.Observations), func(o executor.Observation) bool {
		return o.Subject == errorSubject || o.Subject >= 0 && (len(s.Funcs[c.Program.Func].Results) > 1 || !s.isEffect(c.Program, o))
	})
	if !fails && len(others) > 0 && !slices.ContainsFunc(c.Checks, func(o executor.Observation) bool { return o.Subject != errorSubject }) {
		if telling := slices.DeleteFunc(slices.Clone(others), isBlank); len(telling) > 0 {
			others = telling
		}
		c.Checks = append(c.Checks, leastAwkward(others))
	}
	c.doubts = s.doubtsOf(c)
	// A case that only checks that a result is not nil is dropped. A program that goes on to use the result makes a better test.
	return !showsGarbage(c) && slices.ContainsFunc(c.Checks, func(o executor.Observation) bool {
		return o.Subject == errorSubject || o.Aspect != executor.IsNil || isBlank(o)
	})
}

// checkFor returns the least awkward observation that shows a mutant's difference. It reports false if that is not fit to be checked.
func (s *searcher) checkFor(c *Case, target Target, d *difference) (executor.Observation, bool) {
	// That an error wraps another is the package's doing only where its code says %w.
	shown := slices.DeleteFunc(slices.Clone(d.in), func(o executor.Observation) bool {
		return o.Aspect == executor.Wraps && !strings.Contains(target.Original, "%w")
	})
	if len(shown) == 0 {
		return executor.Observation{}, false
	}
	check, errorSubject := leastAwkward(shown), ErrorSubject(s.Options.Catalog, c.Program)
	isBesideError := c.Fails(errorSubject) && check.Subject != errorSubject
	isZero := isBlank(check) && (check.Value.Kind != executor.List || isConstructedArray(s.Types[check.Value.Type]))
	isPartOfResult := check.Subject < 0 && check.Path != "" && check.Path != ".String()"
	// Nobody promises what a call leaves beside an error, except perhaps a zero value. A callback's calls are another matter.
	isHalfMade := isBesideError && check.Aspect != executor.Calls && (!isZero || isPartOfResult)
	// A mutant of an initialiser should be checked by a call that succeeds in using the value.
	isIndirect := isBesideError && target.AtStart
	// That a part is not nil says nothing of what it should be, and nor does the length of a part of an argument.
	isVague := !isBlank(check) && (check.Aspect == executor.IsNil && (check.Path != "" || check.Subject >= 0) ||
		check.Aspect == executor.Length && check.Path != "" && check.Subject >= 0)
	// The wording of an unexported function's error is not worth a test.
	isPrivate := isWording(check) && !IsExported(s.Options.Catalog, c.Program)
	return check, !isHalfMade && !isIndirect && !isVague && !isPrivate && !isUnreadable(check) && !isMagic(c.Program, check)
}

// isEffect reports whether an observation of an argument may show what the call has done to it, and does not just repeat what the
// program passed in.
func (s *searcher) isEffect(program value, o executor.Observation) bool {
	if f := s.Funcs[program.Func]; isOfOwnReceiver(f, o) && !f.Declaration.ChangesReceiver {
		return false
	}
	file := nodeAt(&program, o.Subject)
	isGiven := o.Aspect == executor.Content && file != nil && file.Text == o.Value.Text
	program.Walk(func(v *value) { isGiven = isGiven || o.Path == "" && len(v.Items) > 0 && isSame(*v, o.Value) })
	return o.Aspect != executor.IsNil && (o.Aspect != executor.Length || o.Path != "") && !isGiven && !isBlank(o)
}

// zeroText matches the ways in which a zero value prints, such as false, 0.00, 0000-0000 and an empty line.
var zeroText = regexp.MustCompile(`^(false|\x00*|0[-.0]*|\n)$`)

// isBlank reports whether an observation is that of a zero value, however that prints.
func isBlank(o executor.Observation) bool {
	if o.Aspect == executor.IsNil {
		return o.Value.Text == "true"
	}
	blank := true
	o.Value.Walk(func(v *value) { blank = blank && zeroText.MatchString(v.Text) })
	return blank
}

// leastAwkward returns the observation that makes the best check.
func leastAwkward(observations []executor.Observation) executor.Observation {
	return slices.MinFunc(observations, func(a, b executor.Observation) int { return awkwardness(a) - awkwardness(b) })
}

// awkwardness scores an observation as a check; lower is better. A long path, a large value and a check of an argument in place
// of a result all add to it. The text of an error scores worst, since it is the most likely to change. The weights matter only
// relative to each other.
func awkwardness(o executor.Observation) int {
	rank := 2*strings.Count(o.Path, ".") + 3*strings.Count(o.Path, "[") + len(o.Value.Items)/3
	// String shows the whole value, whereas any other getter shows only a part, which the reader must work out.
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
			(len(v.Text) <= longestBinary || utf8.ValidString(v.Text)) && (v.Kind != executor.List || !isConstructedArray(s.Types[v.Type]))
	})
	return presentable
}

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
