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
	n := newNamer(rows)
	candidates, wanted := make([][]string, len(rows)), map[string]int{}
	for i, r := range rows {
		candidates[i] = slices.DeleteFunc(n.descriptions(r), func(name string) bool { return name == "" || len(name) > longestName })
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

// A namer knows what the rows of one test have in common, so that their names follow one pattern and tell only how they differ.
type namer struct {
	contrast
	// byCondition says that enough rows can be named for a condition in the code for that to be the pattern.
	byCondition bool
	// showsOutcome is false if all rows would say the same vague thing of their outcome, such as "writes output".
	showsOutcome bool
	hasFailures  bool
}

func newNamer(rows []*row) namer {
	succeeding := slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return r.fails || r.OnlyReturns() })
	withCondition := slices.DeleteFunc(slices.Clone(succeeding), func(r *row) bool { return cmp.Or(r.conditions()...) == "" })
	// Where the answer is yes or no, a condition beside other names would read as if it were the answer.
	isYesOrNo := slices.Equal(rows[0].Funcs[rows[0].Program.Func].Results, []int{executor.BoolType})
	return namer{
		hasFailures: len(succeeding) < len(rows),
		contrast:    contrastOf(rows),
		byCondition: len(withCondition) == len(succeeding) || 2*len(withCondition) >= len(succeeding) && !isYesOrNo,
		showsOutcome: len(succeeding) == 1 || slices.ContainsFunc(succeeding, func(r *row) bool {
			return r.outcome() != succeeding[0].outcome() || !isVague(r.outcome())
		}),
	}
}

// descriptions returns names for a row, the best first. Any but the last may be empty or too long.
func (n namer) descriptions(r *row) (names []string) {
	inputs := n.ways(r)
	with := func(before, after string) (names []string) {
		for _, described := range inputs {
			names = append(names, sanitize(before+described+after))
		}
		return names
	}
	switch verdict := r.verdict(); {
	case r.OnlyReturns():
		return append(with("", ""), "returns")
	case r.fails:
		reasons := r.failures()
		switch {
		case len(reasons) > 0:
		case r.hasFailingCallback():
			names = append([]string{"passes on the callback's error"}, with("passes on the callback's error with ", "")...)
		case len(n.inputs[r]) == 1 && r.Cause != "": // Another package's words may say little without the input.
			names = with("rejects ", ": "+r.Cause)
		}
		for _, reason := range append(reasons, r.Cause) {
			if reason != "" {
				names = slices.Concat(names, []string{reason}, with(reason+": ", ""))
			}
		}
		return slices.Concat(names, with("rejects ", ""), []string{"rejects " + r.longestText(), "rejects invalid input"})
	case verdict != "":
		names = with(verdict+" ", "")
	case n.byCondition:
		names = r.conditions()
	}
	if len(inputs) > 0 && r.outcome() == "gives "+inputs[0] && slices.ContainsFunc(r.Checks, func(o executor.Observation) bool {
		return r.Types[o.Type].IsText() && o.Value.Text == inputs[0]
	}) {
		names = append(names, "keeps "+inputs[0])
	}
	if n.hasFailures && !slices.ContainsFunc(n.inputs[r], func(in input) bool { return in.prominence != awkward }) {
		names = append(names, "succeeds")
	}
	if n.showsOutcome {
		names = append(names, with("", " "+r.outcome())...)
	}
	return slices.Concat(names, with("", ""), []string{sanitize(r.outcome()), "succeeds"})
}

// conditions returns, in words, the conditions under which a row's first mutant differs, if that lies in the row's own function or in
// the method that its last call runs. Any may be empty.
func (r *row) conditions() []string {
	d, last := r.Kills[0].Declaration, r.Funcs[r.Program.Func]
	if d == nil || d != search.SubjectOf(r.Catalog, r.Program).Declaration && (last.Form != catalog.Method || last.Declaration != nil || last.Object.Name() != d.Syntax.Name.Name) {
		return nil
	}
	return []string{r.inWords(d, asCondition(r.Kills[0].DiffersWhen)), r.inWords(d, r.Guard(d, r.Kills[0].Line))}
}

var validatorName = regexp.MustCompile(`^(Is)?Valid($|[A-Z])`)

// verdict returns "accepts" or "rejects" if a row asks whether its input is valid, and otherwise "".
func (r *row) verdict() string {
	f := r.Funcs[r.Program.Func]
	if f.Form != catalog.Function || !validatorName.MatchString(f.Object.Name()) || !slices.Equal(f.Results, []int{executor.BoolType}) {
		return ""
	}
	return map[string]string{"gives true": "accepts", "gives false": "rejects"}[r.outcome()]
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

// failures returns the text of the error without its longer quotations, and then its clauses, as far as they are short enough
// for a name.
func (r *row) failures() []string {
	i := slices.IndexFunc(r.Observations, func(o executor.Observation) bool {
		return o.Subject < 0 && (o.Aspect == executor.Message || o.Aspect == executor.Phrase) && o.Path == ""
	})
	if i < 0 || !r.NamesItsError() {
		return nil
	}
	message := strings.NewReplacer(" .", ".", " :", ":").Replace(quoted.ReplaceAllStringFunc(r.Observations[i].Value.Text, ifCharacter))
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

// ifCharacter returns a quotation if it is of one character, and otherwise "".
func ifCharacter(quotation string) string {
	if len(quotation) == len("'x'") && quotation[0] == '\'' {
		return quotation
	}
	return ""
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
