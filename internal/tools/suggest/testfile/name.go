package testfile

import (
	"cmp"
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

// nameRows names each case for what it checks: the first description of it that no other row has.
func nameRows(rows []*row) {
	taken := map[string]bool{}
	for _, r := range rows {
		candidates := slices.DeleteFunc(r.descriptions(), func(name string) bool { return name == "" })
		if i := slices.IndexFunc(candidates, func(name string) bool { return !taken[name] }); i >= 0 {
			r.name = candidates[i]
		}
		for n := 2; r.name == "" || taken[r.name]; n++ {
			r.name = candidates[0] + " " + strconv.Itoa(n)
		}
		taken[r.name] = true
	}
}

func (r *row) descriptions() (names []string) {
	own, target := subjectOf(r.Catalog, r.Program).Declaration, r.Kills[0]
	notable, ordinary := r.inputs()
	all := slices.Compact(slices.Concat(notable, ordinary))
	inputs := cmp.Or(strings.Join(all[:min(len(all), 2)], " and "), r.longestText())
	var conditions []string
	if target.Declaration == own {
		conditions = []string{r.inWords(own, asCondition(target.DiffersWhen)), r.inWords(own, r.Guard(own, target.Line))}
	}
	if r.fails {
		if reason := r.failure(); reason != "" {
			names = append(names, reason, plain(reason+": "+inputs))
		}
		return append(names, plain("rejects "+inputs))
	}
	switch outcome := r.outcome(); {
	case inputs == "":
		return append(conditions, plain(cmp.Or(outcome, "succeeds")))
	case len(inputs+outcome) < longestName:
		return append(conditions, plain(inputs+" "+outcome))
	}
	return append(conditions, plain(inputs))
}

// longestText returns the one among the arguments, which names a case that has nothing shorter to tell it by.
func (r *row) longestText() (text string) {
	r.Program.Walk(func(v *value) {
		if v.Kind == executor.Literal && len(plain(v.Text)) > len(text) {
			text = plain(v.Text)
		}
	})
	return text
}

// outcome says what the check that the case was made for expects, if that is short.
func (r *row) outcome() string {
	o := r.Checks[len(r.Checks)-1]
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
	isShort := o.Aspect == executor.Equals && o.Value.Kind == executor.Literal && text != "" && plain(text) == text && len(text) <= longestValue
	isEmpty := o.Aspect == executor.Equals && text == "" && len(o.Value.Items) == 0
	switch {
	case o.Subject == search.ErrorSubject(r.Catalog, r.Program):
		return "is accepted"
	case o.Aspect == executor.Calls:
		return "reaches the callback"
	case isShort:
		return "gives " + strings.TrimSpace(part+" "+text)
	case isEmpty && part != "":
		return "leaves " + part + " empty"
	case isEmpty:
		return "gives nothing"
	case part != "":
		return "gives the right " + part
	}
	return ""
}

// failure returns the first words of the error's text.
func (r *row) failure() string {
	for _, o := range r.Observations {
		if o.Subject < 0 && o.Aspect == executor.Message && o.Path == "" {
			for clause := range strings.SplitSeq(o.Value.Text, ":") {
				if words := strings.Fields(plain(quoted.ReplaceAllString(clause, ""))); len(words) > 1 && strings.Contains(strings.TrimSpace(clause), " ") {
					return strings.TrimSuffix(strings.TrimPrefix(plain(strings.Join(words[:min(len(words), 6)], " ")), "is "), ".")
				}
			}
		}
	}
	return ""
}

// inputs describes the arguments that stand out, and the others that are short.
func (r *row) inputs() (notable, ordinary []string) {
	for _, name := range r.Program.Switches() {
		notable = append(notable, name+map[string]string{"true": " on", "false": " off"}[r.Flipped(name, name)])
	}
	var visit func(v *value, name string)
	visit = func(v *value, name string) {
		if v.Kind == executor.Call {
			f := r.Funcs[v.Func]
			if f.Declaration == nil && f.Object != nil && f.Object.Name() == "ReadFile" {
				notable = append(notable, path.Base(v.Items[0].Text))
				return
			}
			if f.MakesRequest() {
				ordinary = append(ordinary, strings.TrimSpace(v.Items[0].Text+" "+plain(v.Items[1].Text)))
				return
			}
			if f.Form == catalog.FieldMethod {
				notable = append(notable, v.Items[1].Text+" "+strings.ToLower(f.Field))
				return
			}
			isReceiver := r.Funcs[r.Program.Func].Form == catalog.Method && v == &r.Program.Items[0]
			if v != &r.Program && f != subjectOf(r.Catalog, r.Program) && f.Object != nil && (f.Form != catalog.Named || !isReceiver) && (f.Form != catalog.Function || !constructor.MatchString(f.Object.Name())) {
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
		switch t := r.Types[v.Type]; {
		case v.Kind == executor.Zero && t.IsReference():
			notable = append(notable, "nil "+name)
		case v.Kind == executor.NoFile:
			notable = append(notable, "missing file")
		case len(v.Items) == 0 && v.Text == "" && v.Kind != executor.Self && v.Kind != executor.Callback && !t.IsOpaque:
			notable = append(notable, "empty "+name)
		case t.Is(types.IsNumeric) && strings.HasPrefix(v.Text, "-"):
			notable = append(notable, "negative "+name)
		case v.Kind != executor.Literal || len(v.Text) > 24 || plain(v.Text) != v.Text || t.IsTime():
		case t.IsDuration():
			n, _ := strconv.ParseInt(v.Text, 10, 64)
			ordinary = append(ordinary, time.Duration(n).String())
		case v.Text == "a": // Shrinking leaves this where any text will do.
		case t.IsText() && len(v.Text) > 2 || len(name) < 3 && !t.IsText():
			ordinary = append(ordinary, v.Text)
		default:
			ordinary = append(ordinary, name+" "+v.Text)
		}
		for i := range v.Items {
			part := name
			if v.Kind == executor.Struct {
				part = v.Fields[i]
			} else if isEntry := v.Kind == executor.List || v.Kind == executor.Map; isEntry && v.Items[i].Text == "" {
				part = "entry of " + name
			}
			visit(&v.Items[i], part)
		}
	}
	visit(&r.Program, "")
	return notable, ordinary
}

// isBare reports whether a value is a struct with no field set, or a pointer to one. As a receiver it is not worth a word.
func isBare(v *value) bool {
	if v.Kind == executor.Pointer {
		return isBare(&v.Items[0]) || v.Items[0].Kind == executor.Zero
	}
	return v.Kind == executor.Struct && len(v.Items) == 0
}

// longestName is that of a case.
const longestName = 60

var (
	quoted      = regexp.MustCompile("\"[^\"]*\"|'[^']*'|`[^`]*`|\\([^)]*\\)")
	constructor = regexp.MustCompile(`New|^(new|Must|Parse|parse|Read|Background|NotFoundHandler)`)
	length      = regexp.MustCompile(`len\(([\w.]+)\)`)
	unsafeIn    = regexp.MustCompile(`[^\w .,:+*^~=<>|@-]+`)
)

// comparison matches a single one that a mutant needs to be false.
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

// inWords reads aloud a short condition on a declaration's parameters, and returns "" for any other.
func (r *row) inWords(d *catalog.Declaration, condition string) string {
	const longest = 50
	if slices.ContainsFunc(word.FindAllString(quoted.ReplaceAllString(length.ReplaceAllString(condition, "$1"), ""), -1), func(name string) bool { return !r.IsKnownToCallers(d, name) }) {
		return ""
	}
	text := length.ReplaceAllString(condition, "length of $1")
	text = strings.NewReplacer(` == ""`, " is empty", ` != ""`, " is not empty", " == ", " is ", " != ", " is not ", " <= ", " at most ", " >= ", " at least ",
		" < ", " below ", " > ", " above ", " && ", " and ", " || ", " or ", "!", "not ", "()", "", `"`, "", "'", "").Replace(text)
	isFormula := strings.ContainsAny(text, "*+") || strings.Contains(text, " - ")
	if len(text) > longest || plain(text) != text || !strings.Contains(text, " ") || strings.HasPrefix(text, "err ") || strings.Contains(text, "...") || isFormula {
		return ""
	}
	return text
}

// plain leaves only what a test's name can hold without being escaped, or split into levels.
func plain(text string) string {
	text = strings.Join(strings.Fields(unsafeIn.ReplaceAllString(strings.ReplaceAll(text, "'", ""), " ")), " ")
	if text == "rejects" {
		return "fails"
	}
	return strings.TrimRight(text[:min(len(text), longestName)], " ,:")
}
