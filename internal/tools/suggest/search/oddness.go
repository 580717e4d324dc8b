package search

import (
	"go/constant"
	"go/types"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// oddness scores how much a reader of a program would have to take in, and wonder at. Shrinking lowers it. The least odd program
// is not the shortest, but the one most like the package's own tests.
//
// The numbers in this file are weights, which matter mainly relative to each other. For scale, a boolean costs 1, a placeholder
// text 2 or 3, and a nil pointer 9.
func (g *generator) oddness(program value) int {
	total := 4 + 10*len(program.Switches()) + 2*repeatsIn(program) + 4*g.strayPathsIn(program)
	// A reader expects the test of a wrapper such as MustParse to check what that adds, not the result that it passes on from Parse.
	if len(g.wrapped[program.Func]) > 0 {
		total += 6
	}
	if g.Funcs[program.Func].Form == catalog.Method {
		total += 2 // Of a method and a function that both show a mutant, the function needs less to be set up.
	}
	for _, s := range slotsOf(g.Catalog, &program, slot{}) {
		total += g.oddnessOf(s)
		// In an empty interface, a reader would look for a meaning in anything but an int or a string. The same goes for a typed
		// nil in an interface.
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
			isEqual := func(other value) bool { return isSame(other, item) }
			if (item.Text != "" || item.Kind == executor.Call) && item.Type != executor.BoolType && slices.ContainsFunc(v.Items[:i], isEqual) {
				n++
			}
		}
	})
	return n
}

// oddnessOf scores the value in one slot, without the slots inside it.
func (g *generator) oddnessOf(s slot) int {
	t := g.Types[s.Type]
	if s.isTakenForGranted() {
		return 0
	}
	if s.isEmptyReceiver(t) {
		return 8
	}
	if g.isBystander(s) {
		return 14
	}
	switch s.Kind {
	case executor.Literal:
		return g.oddnessOfLiteral(s)
	case executor.File, executor.NoFile, executor.Dir: // A path should stay only where the code opens it.
		return 6 + g.oddnessOfLiteral(s)
	case executor.List:
		if isConstructedArray(t) {
			return 40
		}
	case executor.Call:
		if g.isDerived(s) || g.isStrayFile(s) {
			return 18
		}
		return g.oddnessOfCall(g.Funcs[s.Func], t)
	case executor.Prepared:
		return 6 * (len(s.Items) - 1)
	case executor.Zero, executor.Struct:
		// A constructor reads better than a zero value with hidden fields, and a real argument better than nil.
		switch {
		case s.Kind == executor.Zero && s.isNilPointer(g.Catalog) && s.isReturned:
			return 4
		case s.Kind == executor.Zero && s.isNilPointer(g.Catalog):
			return 9
		case len(s.Items) == 0 && s.isFilledIn():
			return 0
		case t.HidesSetUp() && (isMadeByFunction(t) || len(t.Fields) == 0 && len(makersOf(t)) > 0) || g.isConstructed(t):
			return 16
		case t.Is(types.IsOrdered):
			return 3
		}
		return 1 + len(s.Items)
	case executor.Pointer:
		if s.Items[0].Kind == executor.Call {
			return 8 // The address of a call's result needs a variable of its own.
		}
	default:
	}
	return 2
}

// isTakenForGranted reports whether a slot holds a value so usual that a reader does not stop at it: the method GET, the path /
// or a nil body for a request; an empty prefix or no flags for a logger; or the nil error that a callback returns.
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

// oddnessOfCall scores a call that makes an argument of the given type.
func (g *generator) oddnessOfCall(f *catalog.Func, result *catalog.Type) int {
	switch {
	case f.Form == catalog.Named && result.Index == executor.ErrorType:
		return 9 // A reader would assume that this particular sentinel matters, where any error may do.
	case f.Form == catalog.Named:
		return 0
	case f.Is("os.ReadFile"):
		return 4
	case !isUsuallyMadeByCall(result):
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

// isConstructedArray reports whether a type is an array that has a constructor, such as a UUID. A literal that lists its elements
// would tell a reader nothing.
func isConstructedArray(t *catalog.Type) bool {
	_, isArray := t.Go.Underlying().(*types.Array)
	return isArray && hasConstructor(t)
}

// isEmptyReceiver reports whether a method that only reads gets an empty slice or map, and so has nothing to work on.
func (s slot) isEmptyReceiver(t *catalog.Type) bool {
	_, isSlice := t.Go.Underlying().(*types.Slice)
	isEmpty := len(s.Items) == 0 && s.Text == "" && s.Kind != executor.Call && s.Kind != executor.Self
	return s.isReceiver && (isSlice || t.Key >= 0) && isEmpty && s.call.Declaration != nil && !s.call.Declaration.ChangesReceiver
}

// isNilPointer reports whether a slot holds a nil pointer, function, map, channel or interface.
func (s slot) isNilPointer(c *catalog.Catalog) bool {
	return s.Kind == executor.Zero && c.Types[s.Type].IsReference()
}

func (g *generator) oddnessOfLiteral(s slot) int {
	switch t, limits := g.Types[s.Type], g.besideLimits(s); {
	case t.IsTime():
		return 1 + len(strings.Trim(strings.TrimPrefix(s.Text, simpleDay), "0:TZ"))/4
	case t.Is(types.IsBoolean):
		return 1
	case t.IsText():
		return g.oddnessOfText(s)
	case t.Go == types.Typ[types.Uintptr]:
		return 8 // No address that a test writes out is a real one.
	case g.isExample(s) && s.Text == g.examples[s.key()][0].Text:
		return oddnessOfNumber(s.Text) / 2
	case g.isExample(s): // A number that does not matter then comes out the same in all rows, and needs no column.
		return 1 + oddnessOfNumber(s.Text)/2
	case t.IsDuration() && s.Text != "0" && !strings.HasSuffix(s.Text, "000000000"):
		// Whole seconds come first. Under the search's fake clock a timeout of a millisecond never passes, but in a real test it may.
		return 6 + oddnessOfNumber(s.Text)
	case t.HasConstants() && len(t.ConstantsFor(s.Text)) == 0:
		return 8 + oddnessOfNumber(s.Text)
	case slices.Contains(limits, s.Text) && !t.IsDuration():
		return 1
	case len(limits) > 0 && !t.IsDuration():
		// The limits show which numbers the code is written for: an HTTP status of 1 is short, and still makes no sense.
		return 3 + oddnessOfNumber(s.Text)
	case s.of.IsEmptyInterface() && s.name != "":
		return 2 + oddnessOfNumber(s.Text) // Where a text would do too, a number makes a reader think that its type is the point.
	case s.of.IsEmptyInterface() && s.Text == "1":
		return 1
	case s.Text == "0":
		return 3 // Zero is an edge case for most parameters, so it should stay only where the mutant needs it.
	}
	return 1 + oddnessOfNumber(s.Text)
}

// besideLimits returns the numbers on both sides of each limit that the code has for a slot's parameter. It leaves out limits near
// zero, which only tell valid numbers from invalid ones.
func (g *generator) besideLimits(s slot) (numbers []string) {
	for _, limit := range g.Limits[s.name] {
		if n, _ := constant.Int64Val(limit); n > 2 {
			numbers = append(numbers, strconv.FormatInt(n-1, 10), strconv.FormatInt(n, 10), strconv.FormatInt(n+1, 10))
		}
	}
	return numbers
}

// oddnessOfNumber counts the digits that a reader must look at. Nines and noughts at the end make a number round, and the noughts
// that an exponent stands for count as if they were written out.
func oddnessOfNumber(text string) int {
	text, exponent, _ := strings.Cut(text, "e")
	noughts, _ := strconv.Atoi(strings.TrimLeft(exponent, "+-")) // Most numbers have none.
	return max(min(len(strings.TrimRight(text, "0")), 1+len(strings.TrimRight(text, "9"))), 1) + (len(text)+noughts)/4 + min(noughts, 2)
}

var (
	leadingZero = regexp.MustCompile(`(^|\D)0\d`)
	blankKey    = regexp.MustCompile(`[{,]" ?":`)
)

func (g *generator) oddnessOfText(s slot) int {
	text := s.Text
	switch {
	case text == "":
		return 4 // An empty string says less than a short one.
	case IsPlaceholder(text, s.name):
		return 2 + slices.Index(placeholders(s.name), text)/2
	case slices.Contains(placeholderPaths(), text):
		return 3
	case g.isExample(s) && !g.isGarbled(s) && (text == strings.TrimSpace(text) || len(text) > longestAtAGlance):
		if !alphanumeric.MatchString(text) && len(text) == 1 {
			return 4 // Alone, a mark of punctuation seems to be the point.
		}
		if text == g.favourites[s.key()].Text {
			return len(text) / 12
		}
		return 1 + len(text)/6
	case IsFiller(text):
		return 4 + len(text)/16
	case s.call != nil && len(g.examples[s.key()]) == 0 && text == withPlaceholders(text):
		return 3 + len(text)/4 // Where the tests show nothing better, the punctuation is all that matters.
	}
	nearest, edits := g.nearestExample(s)
	byWords := g.oddnessOfWords(text)
	total := min(byWords, 3+len(text)/6+3*edits)
	if s.takesJSON() && jsonForm.holds(text) {
		total = min(total, 2+(len(text)+byWords)/3) // Its punctuation is no surprise.
		total += 3 * len(blankKey.FindAllString(text, -1))
	}
	// However near an example is, a reader would look for a meaning in a new leading zero, or in white space at an end.
	if leadingZero.MatchString(text) && !leadingZero.MatchString(nearest) || text != strings.TrimSpace(text) {
		total += 2
	}
	if edits == 1 && strings.Contains(text, "x") {
		total-- // Of all wrong characters, this one is the easiest to spot.
	}
	// A call that can fail may be about to refuse the text, and then the shortest shows best what is wrong.
	if len(text) <= longestAtAGlance/2 && s.isOfLastCall && slices.Contains(s.call.Results, executor.ErrorType) && !s.isDecoded() {
		return total + min(g.novelty(s), 2)
	}
	if g.isGarbled(s) {
		return 12 + total + min(g.novelty(s), 6)
	}
	if g.familiar[text] && !strings.Contains(text, " ") {
		total = min(total, 5+len(text)/5)
	}
	// The idiom lets a separator at the start pass, but a word before it reads better: "key=a" and not "=a".
	if strings.ContainsAny(text[:1], "=,;:|") && len(text) > 1 {
		total += 4
	}
	return total + 3*g.novelty(s)
}

// oddnessOfWords scores a text by its words, numbers and punctuation. A word that the code or the tests use counts as short, so
// that shrinking does not turn it into noise.
func (g *generator) oddnessOfWords(text string) int {
	total, previous := 3, rune(0)
	for word := range wordsOf(text) {
		switch {
		case g.vocabulary[word] && len(word) > 2:
			total += 1 + len(word)/6
		case IsRun(word):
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
		case unicode.IsLetter(r) && unicode.IsDigit(previous), unicode.IsDigit(r) && unicode.IsLetter(previous):
			total++ // A word that runs into a number is no word any more.
		}
		previous = r
	}
	return total
}
