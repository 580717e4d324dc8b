package search

import (
	"go/types"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// oddness says how much a reader would have to take in, and wonder at. Shrinking lowers it, so the least odd program is
// not the shortest: it is the one most like those that the package's own tests hold.
func (g *generator) oddness(program value) int {
	total := 4 + 10*len(program.Switches()) + 2*repeatsIn(program)
	// A test of a function such as MustParse would be expected to check its panic, and not what it passes on.
	if f := g.Funcs[program.Func]; f.Object != nil && strings.HasPrefix(f.Object.Name(), "Must") {
		total += 6
	}
	for _, s := range slotsOf(g.Catalog, &program, slot{}) {
		total += g.oddnessOf(s)
		// Where any value will do, a reader would look for a meaning in any but the plainest, and also in a nil that has a type.
		if s.of.IsEmptyInterface() && s.Type != executor.IntType && s.Type != executor.StringType || s.isNilPointer(g.Catalog) && s.Type != s.of.Index {
			total += 3
		}
	}
	return total
}

// repeatsIn counts the arguments and elements that equal one beside them. A test with those could not tell if they were swapped.
func repeatsIn(program value) (n int) {
	program.Walk(func(v *value) {
		for i, item := range v.Items {
			isEqual := func(other value) bool { return other.Text == item.Text && other.Type == item.Type }
			if item.Text != "" && item.Type != executor.BoolType && slices.ContainsFunc(v.Items[:i], isEqual) {
				n++
			}
		}
	})
	return n
}

func (g *generator) oddnessOf(s slot) int {
	t := g.Types[s.Type]
	if s.isTakenForGranted() {
		return 0
	}
	if s.isEmptyReceiver(t) {
		return 8
	}
	switch s.Kind {
	case executor.Literal:
		return g.oddnessOfLiteral(s)
	case executor.File, executor.NoFile, executor.Dir: // A path should stay only where the code opens it.
		return 6 + g.oddnessOfLiteral(s)
	case executor.List:
		if isSpelledOut(t) {
			return 40
		}
	case executor.Call:
		if g.isBystander(s) {
			return 14
		}
		return g.oddnessOfCall(g.Funcs[s.Func], t)
	case executor.Prepared:
		return 6 * (len(s.Items) - 1)
	case executor.Zero, executor.Struct:
		// A constructor reads better than a zero value with hidden fields, and a real argument better than nil.
		switch {
		case s.Kind == executor.Zero && s.isNilPointer(g.Catalog):
			return 9
		case len(s.Items) == 0 && s.isFilledIn():
			return 0
		case t.HidesSetUp() && len(makersOf(t)) > 0 || g.isConstructed(t):
			return 16
		case t.Is(types.IsOrdered):
			return 3
		}
		return 1 + len(s.Items)
	case executor.Pointer:
		if s.Items[0].Kind == executor.Call {
			return 8 // It takes a variable of its own.
		}
	default:
	}
	return 2
}

// isTakenForGranted reports whether a slot holds what tests usually pass to a helper, which a reader does not stop at:
// the method GET, the path / and no body for a request, and neither a prefix nor flags for a logger. So is a callback's nil error.
func (s slot) isTakenForGranted() bool {
	switch {
	case s.isReturned && s.Kind == executor.Zero && s.Type == executor.ErrorType:
		return true
	case s.call == nil:
		return false
	case s.call.MakesRequest():
		isNoBody := s.argument == requestBody && s.Kind == executor.Zero && s.of.IsInterface() && s.Type == s.of.Index
		return isNoBody || s.argument == requestMethod && s.Text == http.MethodGet || s.argument == requestTarget && s.Text == "/"
	}
	return s.call.Is("log.New") && (s.name == "prefix" && s.Text == "" || s.name == "flag" && s.Text == "0")
}

func (g *generator) oddnessOfCall(f *catalog.Func, result *catalog.Type) int {
	switch {
	case f.Form == catalog.Named && result.Index == executor.ErrorType:
		return 9 // A reader would take it for more than just some error.
	case f.Form == catalog.Named:
		return 0
	case f.Is("os.ReadFile"):
		return 4
	case !isMade(result):
		return 24 // Unless it is long, the value itself reads better.
	case f == g.usualMakers[result.Index]:
		return 2
	case f.Form == catalog.Method || len(f.Results) > 1:
		return 12
	case !f.Variadic && len(f.Params) > 2:
		return 14
	}
	return 5
}

// isSpelledOut reports whether a type is an array that has a constructor, such as a UUID. A list of its numbers tells a reader nothing.
func isSpelledOut(t *catalog.Type) bool {
	_, isArray := t.Go.Underlying().(*types.Array)
	return isArray && hasConstructor(t)
}

// isEmptyReceiver reports whether a method that only reads gets an empty slice or map, and so has nothing to work on.
func (s slot) isEmptyReceiver(t *catalog.Type) bool {
	_, isSlice := t.Go.Underlying().(*types.Slice)
	isEmpty := len(s.Items) == 0 && s.Text == "" && s.Kind != executor.Call && s.Kind != executor.Self
	return s.isReceiver && (isSlice || t.Key >= 0) && isEmpty && s.call.Declaration != nil && !s.call.Declaration.ChangesReceiver
}

func (s slot) isNilPointer(c *catalog.Catalog) bool {
	return s.Kind == executor.Zero && c.Types[s.Type].IsReference()
}

func (g *generator) oddnessOfLiteral(s slot) int {
	switch t := g.Types[s.Type]; {
	case t.IsTime():
		return 1 + len(strings.Trim(strings.TrimPrefix(s.Text, plainDay), "0:TZ"))/4
	case t.Is(types.IsBoolean):
		return 1
	case t.IsText():
		return g.oddnessOfText(s)
	case g.isExample(s):
		return oddnessOfNumber(s.Text) / 2
	case t.IsDuration() && s.Text != "0" && !strings.HasSuffix(s.Text, "000000"):
		return 6 + oddnessOfNumber(s.Text) // Under the search's fake clock a nanosecond never passes, but in a real test it does.
	case t.HasConstants() && len(t.ConstantsFor(s.Text)) == 0:
		return 8 + oddnessOfNumber(s.Text)
	case s.Text == "0":
		return 3 // It is an edge for most parameters, so it should stay only where the mutant needs it.
	}
	return 1 + oddnessOfNumber(s.Text)
}

// oddnessOfNumber counts the digits that a reader must look at. Nines and noughts at the end make a number round.
func oddnessOfNumber(text string) int {
	return max(min(len(strings.TrimRight(text, "0")), 1+len(strings.TrimRight(text, "9"))), 1) + len(text)/4
}

func (g *generator) oddnessOfText(s slot) int {
	text := s.Text
	switch {
	case text == "":
		return 4 // An empty string says less than a short one.
	case IsPlaceholder(text, s.name):
		return 2 + slices.Index(placeholders(s.name), text)/2
	case g.isGarbled(s):
		return 12 + g.oddnessOfWords(text) + min(g.novelty(s), 6)
	case g.isExample(s):
		return (len(text) + 2) / 6
	}
	total := min(g.oddnessOfWords(text), 3+len(text)/6+3*g.editsFromExample(s))
	if g.familiar[text] && !strings.Contains(text, " ") {
		total = min(total, 5+len(text)/5)
	}
	return total + 3*g.novelty(s)
}

// oddnessOfWords lets a word of the code or the tests count as short, so that shrinking does not turn it into noise.
func (g *generator) oddnessOfWords(text string) int {
	total, previous := 3, rune(0)
	for word := range wordsOf(text) {
		switch {
		case g.vocabulary[word] && len(word) > 2:
			total += 1 + len(word)/6
		case strings.Trim(word, word[:1]) == "":
			total += 2 + len(word)/6
		default:
			total += 2 + len(word)
		}
	}
	for number := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		total += oddnessOfNumber(number)
	}
	for _, r := range text {
		switch {
		case r > unicode.MaxASCII || !unicode.IsPrint(r) || r == previous && !unicode.IsLetter(r) && !unicode.IsDigit(r):
			total += 3
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			total++
		}
		previous = r
	}
	return total
}

// placeholders returns the texts for a parameter or a field where any will do. Its own name tells most.
func placeholders(name string) []string {
	if len(name) < 3 {
		return []string{"abc", "def", "xyz"}
	}
	return []string{strings.ToLower(name[:1]) + name[1:], "other", "abc"}
}

// IsPlaceholder reports whether a text, for a parameter or a field of some name, only stands for any.
func IsPlaceholder(text, name string) bool { return slices.Contains(placeholders(name), text) }
