package testfile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
)

// nameRows names each case for what it checks: the first description of it that fits no other row.
func nameRows(rows []*row) {
	inputs, counts := make([][]string, len(rows)), map[string]int{}
	for i, r := range rows {
		for _, input := range r.inputs() {
			if !slices.Contains(inputs[i], input) {
				inputs[i] = append(inputs[i], input)
				counts[input]++
			}
		}
	}
	candidates, wanted := make([][]string, len(rows)), map[string]int{}
	for i, r := range rows {
		candidates[i] = r.descriptions(func(n int) string { return mostTelling(inputs[i], n, counts, len(rows)) })
		candidates[i] = slices.DeleteFunc(candidates[i], func(name string) bool { return name == "" || len(name) > longestName })
		for _, name := range slices.Compact(slices.Sorted(slices.Values(candidates[i]))) {
			wanted[name]++
		}
	}
	taken := map[string]bool{}
	for i, r := range rows {
		base := candidates[i][max(slices.IndexFunc(candidates[i], func(name string) bool { return wanted[name] == 1 }), 0)]
		r.name = base
		// Package testing takes a space for an underscore.
		for n := 2; taken[strings.ReplaceAll(r.name, " ", "_")]; n++ {
			r.name = base + " " + strconv.Itoa(n)
		}
		taken[strings.ReplaceAll(r.name, " ", "_")] = true
	}
}

// mostTelling joins up to n of a row's inputs with "and". It prefers the inputs that the fewest rows have, as given by counts,
// and leaves out those that all rows have, unless there is no other.
func mostTelling(inputs []string, n int, counts map[string]int, rows int) string {
	best := slices.SortedStableFunc(slices.Values(inputs), func(a, b string) int { return counts[a] - counts[b] })
	if shared := slices.IndexFunc(best, func(input string) bool { return counts[input] == rows }); shared > 0 {
		best = best[:shared]
	}
	best = best[:min(len(best), n)]
	return strings.Join(slices.DeleteFunc(slices.Clone(inputs), func(input string) bool { return !slices.Contains(best, input) }), " and ")
}

// descriptions returns names for a row, the best first. Any but the last may be empty or too long. The function inputs describes
// at most the given number of the row's inputs.
func (r *row) descriptions(inputs func(most int) string) (names []string) {
	two, one := inputs(2), inputs(1)
	with := func(before, after string) []string {
		if one == "" {
			return nil
		}
		return []string{sanitize(before + two + after), sanitize(before + one + after)}
	}
	if r.OnlyReturns() {
		return append(with("", ""), "returns")
	}
	if r.fails {
		reasons := r.failures()
		if len(reasons) > 0 {
			withInputs := with(reasons[0]+": ", "")
			slices.Reverse(withInputs) // The reason says most, so one input is enough if it tells the rows apart.
			reasons = slices.Concat(reasons[:1], withInputs, reasons[1:])
		} else if r.hasFailingCallback() {
			reasons = append([]string{"passes on the callback's error"}, with("passes on the callback's error ", "")...)
		}
		return slices.Concat(reasons, with("rejects ", ""), []string{"rejects " + r.longestText(), "rejects invalid input"})
	}
	if own, target := search.SubjectOf(r.Catalog, r.Program).Declaration, r.Kills[0]; target.Declaration == own {
		names = []string{r.inWords(own, asCondition(target.DiffersWhen)), r.inWords(own, r.Guard(own, target.Line))}
	}
	if r.outcome() == "gives "+one && r.Types[r.Checks[len(r.Checks)-1].Type].IsText() {
		names = append(names, "keeps "+one)
	}
	return slices.Concat(names, with("", " "+r.outcome()), with("", ""), []string{sanitize(r.outcome()), "succeeds"})
}

// hasFailingCallback reports whether a row has a callback that returns an error.
func (r *row) hasFailingCallback() (has bool) {
	r.Program.Walk(func(v *value) {
		isError := func(result value) bool { return result.Type == executor.ErrorType && result.Kind != executor.Zero }
		has = has || v.Kind == executor.Callback && slices.ContainsFunc(v.Items, isError)
	})
	return has
}

// longestText returns the longest text among a row's inputs, which may be all that tells it from another row, or else "invalid input".
func (r *row) longestText() string {
	longest := ""
	r.Program.Walk(func(v *value) {
		if v.Kind == executor.Literal && r.Types[v.Type].IsText() && len(v.Text) > len(longest) && sanitize(v.Text) == v.Text {
			longest = v.Text
		}
	})
	return cmp.Or(longest, "invalid input")
}

// outcome says what the check that the case was made for expects, if that is short.
func (r *row) outcome() string {
	o := r.Checks[len(r.Checks)-1]
	// That a whole value is or is not nil makes a poor name, so an earlier check is preferred to such a check.
	for _, other := range slices.Backward(r.Checks) {
		if o.Aspect == executor.IsNil && o.Path == "" {
			o = other
		}
	}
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
		return "is accepted"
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

// failures returns the text of the error without what it quotes, and then its clauses, as far as they are short enough for a name.
func (r *row) failures() []string {
	i := slices.IndexFunc(r.Observations, func(o executor.Observation) bool {
		return o.Subject < 0 && (o.Aspect == executor.Message || o.Aspect == executor.Phrase) && o.Path == ""
	})
	if i < 0 || !r.NamesItsError() {
		return nil
	}
	message := strings.NewReplacer(" .", ".", " :", ":").Replace(quoted.ReplaceAllString(r.Observations[i].Value.Text, ""))
	texts := append([]string{message}, betweenClauses.Split(message, -1)...)
	if strings.Contains(message, ". ") { // Of several sentences, the first says what is wrong.
		texts = texts[1:]
	}
	for i, text := range texts {
		texts[i] = strings.Trim(strings.TrimPrefix(sanitize(text), "is "), " .,:")
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return !strings.Contains(text, " ") || len(text) > longestName })
	// A phrase is only a part of the message, and may break off where that has a number, so it cannot stand as a name by itself.
	if r.Observations[i].Aspect == executor.Phrase {
		for i, text := range texts {
			texts[i] = "fails with '" + text + "'"
		}
	}
	return texts
}

// longestName is the most bytes that a case's description may have.
const longestName = 60

var (
	quoted         = regexp.MustCompile("\"[^\"]*\"|'[^']*'|`[^`]*`|\\([^)]*\\)")
	length         = regexp.MustCompile(`len\(([\w.]+)\)`)
	ofReceiver     = regexp.MustCompile(`\b[a-z]\.`)
	unsafeIn       = regexp.MustCompile(`[^ -~]+`)
	betweenClauses = regexp.MustCompile(`[:,.;] | and | but `)
)

// comparison matches a mutant's DiffersWhen that asks for a single comparison to be false, such as "n > 0 false".
var comparison = regexp.MustCompile(`^([^ ]+) ([=!<>]=|[<>]) ([^ ]+) false$`)

// asCondition turns a mutant's "x true" or "x false" into the condition that holds then, or into "" if there is no short one.
func asCondition(differsWhen string) string {
	if parts := comparison.FindStringSubmatch(differsWhen); parts != nil {
		opposite := map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
		return parts[1] + " " + opposite[parts[2]] + " " + parts[3]
	}
	if strings.HasSuffix(differsWhen, " false") {
		return ""
	}
	return strings.TrimSuffix(differsWhen, " true")
}

// inWords turns a short condition on a declaration's parameters into words: len(s) > 3 becomes "length of s above 3". It returns
// "" for a condition that is long, holds a formula, or uses names that callers do not know.
func (r *row) inWords(d *catalog.Declaration, condition string) string {
	const longest = 50
	if slices.ContainsFunc(word.FindAllString(quoted.ReplaceAllString(length.ReplaceAllString(condition, "$1"), ""), -1), func(name string) bool { return !r.IsKnownToCallers(d, name) }) {
		return ""
	}
	text := length.ReplaceAllString(ofReceiver.ReplaceAllString(condition, ""), "length of $1")
	text = strings.NewReplacer(` == ""`, " is empty", ` != ""`, " is not empty", " == ", " is ", " != ", " is not ", " <= ", " at most ", " >= ", " at least ",
		" < ", " below ", " > ", " above ", " && ", " and ", " || ", " or ", "!", "not ", "()", "", `"`, "", "'", "").Replace(text)
	isFormula := strings.ContainsAny(text, "*+&|%([") || strings.Contains(text, " - ")
	if len(text) > longest || sanitize(text) != text || !strings.Contains(text, " ") || strings.HasPrefix(text, "err ") || strings.Contains(text, "...") || isFormula {
		return ""
	}
	return text
}

// sanitize keeps only the characters that a test's name can hold without being escaped, and collapses white space.
func sanitize(text string) string {
	return strings.Join(strings.Fields(unsafeIn.ReplaceAllString(text, " ")), " ")
}
