package testfile

import (
	"cmp"
	"fmt"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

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
			reasons = append(reasons[:1:1], append(with(reasons[0]+": ", ""), reasons[1:]...)...)
		}
		return slices.Concat(reasons, with("rejects ", ""), []string{"rejects " + r.longestText(), "rejects invalid input"})
	}
	if own, target := search.SubjectOf(r.Catalog, r.Program).Declaration, r.Kills[0]; target.Declaration == own {
		names = []string{r.inWords(own, asCondition(target.DiffersWhen)), r.inWords(own, r.Guard(own, target.Line))}
	}
	return slices.Concat(names, with("", " "+r.outcome()), with("", ""), []string{sanitize(r.outcome()), "succeeds"})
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
	if i < 0 {
		return nil
	}
	message := strings.NewReplacer(" .", ".", " :", ":").Replace(quoted.ReplaceAllString(r.Observations[i].Value.Text, ""))
	texts := append([]string{message}, betweenClauses.Split(message, -1)...)
	for i, text := range texts {
		texts[i] = strings.Trim(strings.TrimPrefix(sanitize(text), "is "), " .,:")
	}
	return slices.DeleteFunc(texts, func(text string) bool { return !strings.Contains(text, " ") || len(text) > longestName })
}

// inputs returns short descriptions of a row's arguments: first those that stand out, such as "nil reader", then the ordinary
// values, and last the texts that are too long or odd to quote.
func (r *row) inputs() []string {
	const longestText = 36
	var notable, ordinary, awkward []string
	var visit func(v *value, name string)
	visit = func(v *value, name string) {
		if v.Kind == executor.Call {
			f := r.Funcs[v.Func]
			if f.Declaration == nil && f.Object != nil && f.Object.Name() == "ReadFile" {
				notable = append(notable, path.Base(v.Items[0].Text))
				return
			}
			if f.Declaration == nil && f.Object != nil && f.Form == catalog.Function && constructor.MatchString(f.Object.Name()) && len(f.Params) > 2 && !f.MakesRequest() {
				return // The settings of a helper, such as a logger, are not what is tested.
			}
			if f.MakesRequest() {
				ordinary = append(ordinary, strings.TrimSpace(v.Items[0].Text+" "+sanitize(v.Items[1].Text)))
				return
			}
			if f.Form == catalog.FieldMethod {
				notable = append(notable, v.Items[1].Text+" "+strings.ToLower(f.Field))
				return
			}
			isReceiver := r.Funcs[r.Program.Func].Form == catalog.Method && v == &r.Program.Items[0]
			if v != &r.Program && f != search.SubjectOf(r.Catalog, r.Program) && f.Object != nil && (f.Form != catalog.Named || !isReceiver) && (f.Form != catalog.Function || !constructor.MatchString(f.Object.Name())) {
				notable = append(notable, map[catalog.Form]string{catalog.Method: "after "}[f.Form]+f.Object.Name())
			}
			for i := range v.Items {
				if i == 0 && f.Form == catalog.Method && isBare(&v.Items[0]) {
					continue
				}
				if !f.Variadic || i < len(v.Items)-1 || len(v.Items[i].Items) > 0 {
					visit(&v.Items[i], r.suggestName(f.Names[i], f.Params[i]))
				}
			}
			return
		}
		at, hasTypo := r.Typos[v.Text]
		switch t := r.Types[v.Type]; {
		case v.Kind == executor.Zero && t.IsReference():
			notable = append(notable, "nil "+name)
		case v.Kind == executor.Callback: // What it returns is seldom the point, and would be named after the callback.
			return
		case v.Kind == executor.NoFile:
			notable = append(notable, "missing file")
		case len(v.Items) == 0 && v.Text == "" && v.Kind != executor.Self && !t.IsOpaque:
			notable = append(notable, "empty "+name)
		case t.Is(types.IsNumeric) && strings.HasPrefix(v.Text, "-"):
			notable = append(notable, "negative "+name)
		case v.Kind != executor.Literal || search.IsPlaceholder(v.Text, name):
		case hasTypo && r.fails:
			notable = append(notable, fmt.Sprintf("%s at offset %d", sanitize(strconv.QuoteRuneToASCII(rune(v.Text[at]))), at))
		case len(v.Text) > 8 && search.IsRun(v.Text) || search.IsFiller(v.Text):
			ordinary = append(ordinary, name+" of length "+strconv.Itoa(len(v.Text)))
		case len(v.Text) > longestText:
			awkward = append(awkward, "long "+name)
		case t.IsTime():
			ordinary = append(ordinary, strings.TrimSuffix(strings.TrimSuffix(v.Text, "Z"), "T00:00:00"))
		case len(t.ConstantsFor(v.Text)) == 1:
			ordinary = append(ordinary, t.ConstantsFor(v.Text)[0].Name())
		case len(t.ConstantsFor(v.Text)) > 1: // Several flags are too long for a name, and their sum says nothing.
		case sanitize(v.Text) != v.Text:
			awkward = append(awkward, describeOdd(v.Text, name))
		case t.IsDuration():
			n, _ := strconv.ParseInt(v.Text, 10, 64)
			ordinary = append(ordinary, time.Duration(n).String())
		case t.IsText() && len(v.Text) > 2 || len(name) < 2 && len(r.holes) < 2:
			ordinary = append(ordinary, v.Text)
		default:
			ordinary = append(ordinary, name+"="+v.Text)
		}
		for i := range v.Items {
			part := name
			if v.Kind == executor.Struct {
				part = v.Fields[i]
			} else if isEntry := v.Kind == executor.List || v.Kind == executor.Map; isEntry && v.Items[i].Text == "" {
				part = "entry of " + strings.TrimPrefix(name, "entry of ")
			}
			visit(&v.Items[i], part)
		}
	}
	visit(&r.Program, "")
	return slices.Concat(notable, ordinary, awkward)
}

// describeOdd describes a text that a name cannot hold as it is.
func describeOdd(text, name string) string {
	if strings.TrimSpace(text) == "" {
		return "blank " + name
	}
	if unsafeIn.MatchString(text) {
		return sanitize(strings.Trim(strconv.QuoteToASCII(text), `"`))
	}
	return sanitize(text) + " with extra space"
}

// isBare reports whether a value is a struct with no field set, or a pointer to one. Such a receiver is left out of a case's
// name.
func isBare(v *value) bool {
	if v.Kind == executor.Pointer {
		return isBare(&v.Items[0]) || v.Items[0].Kind == executor.Zero
	}
	return v.Kind == executor.Struct && len(v.Items) == 0
}

// longestName is the most bytes that a case's description may have.
const longestName = 60

var (
	quoted         = regexp.MustCompile("\"[^\"]*\"|'[^']*'|`[^`]*`|\\([^)]*\\)")
	constructor    = regexp.MustCompile(`New|^(new|Must|Parse|parse|Read|Background)`)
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
