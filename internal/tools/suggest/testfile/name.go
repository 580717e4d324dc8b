package testfile

import (
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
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
	own, inputs := subjectOf(r.Catalog, r.Program).Declaration, r.inputs()
	for _, kill := range r.Kills {
		if target := kill.Target; target.Declaration == own && target.DiffersWhen != "" && !r.fails {
			names = append(names, inWords(target.DiffersWhen))
		}
	}
	if r.fails {
		names = append(names, plain("rejects "+inputs), r.failure())
		slices.Reverse(names)
	}
	for _, kill := range r.Kills {
		if target := kill.Target; target.Declaration == own {
			names = append(names, inWords(r.Guard(target.Declaration, target.Line)))
		}
	}
	return append(names, plain(inputs), "checks the result")
}

// failure returns the first words of the error's text.
func (r *row) failure() string {
	for _, o := range r.Observations {
		if o.Subject < 0 && o.Aspect == executor.Message && o.Path == "" {
			for clause := range strings.SplitSeq(o.Value.Text, ":") {
				if words := strings.Fields(plain(quoted.ReplaceAllString(clause, ""))); len(words) > 1 {
					return plain(strings.Join(words[:min(len(words), 7)], " "))
				}
			}
		}
	}
	return ""
}

// inputs describes the arguments that stand out, or else the first.
func (r *row) inputs() string {
	var notable, ordinary []string
	var visit func(v *value, name string)
	visit = func(v *value, name string) {
		if v.Kind == executor.Call {
			f := r.Funcs[v.Func]
			if v != &r.Program && f.Object != nil && (f.Form != catalog.Function || !strings.HasPrefix(f.Object.Name(), "New") && !strings.HasPrefix(f.Object.Name(), "Must")) {
				notable = append(notable, map[catalog.Form]string{catalog.Method: "after ", catalog.Assign: "with ", catalog.Function: "with "}[f.Form]+f.Object.Name())
			}
			for i := range v.Items {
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
		case v.Kind == executor.Literal && len(v.Text) <= 20 && plain(v.Text) == v.Text:
			ordinary = append(ordinary, name+" "+v.Text)
		}
		for i := range v.Items {
			if v.Kind == executor.Struct {
				name = v.Fields[i]
			}
			visit(&v.Items[i], name)
		}
	}
	visit(&r.Program, "")
	described := slices.Compact(append(notable, ordinary...))
	return strings.Join(described[:min(len(described), 2)], ", ")
}

var (
	quoted   = regexp.MustCompile("\"[^\"]*\"|'[^']*'|`[^`]*`|\\([^)]*\\)")
	length   = regexp.MustCompile(`len\(([\w.]+)\)`)
	unsafeIn = regexp.MustCompile(`[^\w .,:+*^~=<>|@-]+`)
)

// inWords reads a short condition aloud, and returns "" for any other.
func inWords(condition string) string {
	const longest = 50
	text := length.ReplaceAllString(condition, "length of $1")
	text = strings.NewReplacer(` == ""`, " is empty", ` != ""`, " is not empty", " == ", " is ", " != ", " is not ", " <= ", " at most ", " >= ", " at least ",
		" < ", " below ", " > ", " above ", " && ", " and ", " || ", " or ", "!", "not ", "()", "", `"`, "", "'", "").Replace(text)
	if len(text) > longest || plain(text) != text || !strings.Contains(text, " ") || strings.HasPrefix(text, "err ") || strings.Contains(text, "...") {
		return ""
	}
	return text
}

// plain leaves only what a test's name can hold without being escaped, or split into levels.
func plain(text string) string {
	const longest = 60
	text = strings.Join(strings.Fields(unsafeIn.ReplaceAllString(text, " ")), " ")
	if text == "rejects" {
		return "fails"
	}
	return strings.TrimRight(text[:min(len(text), longest)], " ,:")
}
