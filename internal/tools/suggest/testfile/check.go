package testfile

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
)

// chooseChecks returns what a case must check: whether its call fails, its plain results, and whatever else its mutants need.
func chooseChecks(c *search.Case, errSubject int) []executor.Observation {
	var chosen []int
	fails := hasFailed(c, errSubject)
	for i, o := range c.Observations {
		isPlainResult := o.Subject < 0 && o.Path == "" && (o.Aspect == executor.Equals || o.Aspect == executor.Instant)
		if isPlainResult && !fails || o.Subject == errSubject && o.Aspect == executor.IsNil {
			chosen = append(chosen, i)
		}
	}
	for _, kill := range c.Kills {
		if len(kill.By) > 0 && !slices.ContainsFunc(kill.By, func(i int) bool { return slices.Contains(chosen, i) }) {
			chosen = append(chosen, slices.MinFunc(kill.By, func(a, b int) int { return awkwardness(c.Observations[a]) - awkwardness(c.Observations[b]) }))
		}
	}
	// A test that only asks for no error, or for no panic, says too little.
	if !fails && !slices.ContainsFunc(chosen, func(i int) bool { return c.Observations[i].Subject != errSubject }) {
		best := -1
		for i, o := range c.Observations {
			if o.Subject != errSubject && (o.Subject < 0 || len(chosen) == 0) && (best < 0 || awkwardness(o) < awkwardness(c.Observations[best])) {
				best = i
			}
		}
		if best >= 0 {
			chosen = append(chosen, best)
		}
	}
	slices.Sort(chosen)
	checks := make([]executor.Observation, len(chosen))
	for i, index := range chosen {
		checks[i] = c.Observations[index]
	}
	return checks
}

func hasFailed(c *search.Case, errSubject int) bool {
	return slices.ContainsFunc(c.Observations, func(o executor.Observation) bool {
		return o.Subject == errSubject && o.Aspect == executor.IsNil && o.Value.Text == "false"
	})
}

// awkwardness ranks the ways to tell one difference. The text of an error comes late, since it is the most likely to change.
func awkwardness(o executor.Observation) int {
	rank := 2*strings.Count(o.Path, ".") + 3*strings.Count(o.Path, "[") + len(o.Value.Items)/3
	if o.Path == ".String()" {
		rank = 1
	}
	if o.Subject >= 0 {
		rank += 3
	}
	return rank + map[executor.Aspect]int{executor.IsNil: 4, executor.Length: 4, executor.Wraps: 15, executor.Message: 20}[o.Aspect]
}

// A check compares one expression with what a row expects.
type check struct {
	subject, path string
	aspect        executor.Aspect
	typ           int
}

// part returns the expression that a check is about.
func (c check) part() string {
	text := c.subject
	for step := range strings.SplitAfterSeq(c.path, ".*") {
		if before, isDeref := strings.CutSuffix(step, ".*"); isDeref {
			text = "(*" + text + before + ")"
		} else {
			text += step
		}
	}
	if strings.HasSuffix(c.path, ".*") {
		return text[1 : len(text)-1]
	}
	return text
}

var word = regexp.MustCompile(`[\pL_][\pL\d_]*`)

// column returns a name for what the check expects.
func (c check) column() string {
	name := strings.TrimPrefix(c.subject, "got")
	if words := word.FindAllString(c.path, -1); len(words) > 0 && (words[len(words)-1] != "String" || len(words) > 1) {
		name = words[len(words)-1]
		if name == "String" {
			name = words[len(words)-2]
		}
	}
	if c.subject == "err" && c.path == "" {
		name = ""
	}
	return "want" + upperFirst(name) + map[executor.Aspect]string{
		executor.IsNil: "Nil", executor.Length: "Len", executor.Sentinel: "Is", executor.Wraps: "Wrapped", executor.Message: "Message",
	}[c.aspect]
}

func upperFirst(name string) string {
	for _, r := range name {
		return strings.ToUpper(string(r)) + name[len(string(r)):]
	}
	return ""
}

// statement returns the check in code. Want is a column or a constant, and label names the call for a result.
func (w *script) statement(c check, want, label string) string {
	actual, before := c.part(), ""
	if c.subject != "got" || c.path != "" {
		label = actual
	}
	switch c.aspect {
	case executor.IsNil:
		return w.nilStatement(actual, want, label)
	case executor.Sentinel:
		is := fmt.Sprintf("%s(%s, %s)", w.member("errors", "Is"), actual, want)
		if w.assert != "" {
			return fmt.Sprintf("%sTrue(t, %s, \"got %%v\", %s)", w.assert, is, actual)
		}
		return fmt.Sprintf("if !%s {\nt.Errorf(%q, %s, %s)\n}", is, label+" = %v, want %v", actual, want)
	case executor.Wraps:
		negated := map[string]string{"true": "false", "false": "true"}[want]
		if negated == "" {
			negated = "!" + want
		}
		unwrapped := w.member("errors", "Unwrap") + "(" + actual + ")"
		return w.nilStatement(unwrapped, negated, unwrapped)
	case executor.Length:
		actual, label = "len("+actual+")", "len("+label+")"
	case executor.Message:
		actual += ".Error()"
	case executor.Instant:
		actual += ".UTC().Format(" + w.member("time", "RFC3339Nano") + ")"
	case executor.Content:
		content := w.unique("content")
		before, actual, label = fmt.Sprintf("%s, _ := %s(%s)\n", content, w.member("os", "ReadFile"), actual), "string("+content+")", "the file"
	case executor.Equals, executor.Calls:
	}
	if w.assert != "" {
		return fmt.Sprintf("%s%sEqual(t, %s, %s)", before, w.assert, want, actual)
	}
	return before + w.comparison(c, actual, want, label)
}

func (w *script) comparison(c check, actual, want, label string) string {
	t, verb, header := w.Types[c.typ], "%v", ""
	if t.IsText() || c.typ == executor.StringsType {
		verb = "%q"
	}
	if strings.Contains(actual, "(") && c.aspect != executor.Length {
		header, actual = "got := "+actual+"; ", "got"
	}
	isConstant := !strings.HasPrefix(want, "tt.")
	if isConstant && t.Is(types.IsBoolean) {
		return fmt.Sprintf("if %s%s%s {\nt.Error(%q)\n}", header, map[string]string{"true": "!"}[want], actual, fmt.Sprintf("%s = %t, want %s", label, want != "true", want))
	}
	if isConstant {
		if header != "" {
			header = strings.Replace(strings.TrimSuffix(header, "; "), "got :=", "got, want :=", 1) + ", " + parenthesized(want) + "; "
		} else {
			header = "want := " + parenthesized(want) + "; "
		}
		want = "want"
	}
	differs := actual + " != " + want
	switch {
	case t.Is(types.IsConstType):
	case t.IsText():
		differs = fmt.Sprintf("!%s(%s, %s)", w.member("bytes", "Equal"), actual, want)
	default:
		differs = fmt.Sprintf("!%s(%s, %s)", w.member("reflect", "DeepEqual"), actual, want)
	}
	return fmt.Sprintf("if %s%s {\nt.Errorf(%q, %s, %s)\n}", header, differs, label+" = "+verb+", want "+verb, actual, want)
}

// parenthesized keeps the brace of a composite literal from being read as that of an if statement.
func parenthesized(expression string) string {
	if strings.HasSuffix(expression, "}") && !strings.HasPrefix(expression, "[") && !strings.HasPrefix(expression, "map[") {
		return "(" + expression + ")"
	}
	return expression
}

func (w *script) nilStatement(actual, wantNil, label string) string {
	switch {
	case w.assert != "" && (wantNil == "true" || wantNil == "false"):
		return fmt.Sprintf("%s%sNil(t, %s)", w.assert, map[string]string{"false": "Not"}[wantNil], actual)
	case w.assert != "":
		return fmt.Sprintf("%sEqual(t, %s, %s == nil)", w.assert, wantNil, actual)
	case wantNil == "true":
		return fmt.Sprintf("if %s != nil {\nt.Error(%q)\n}", actual, label+" is not nil")
	case wantNil == "false":
		return fmt.Sprintf("if %s == nil {\nt.Fatal(%q)\n}", actual, label+" is nil")
	}
	return fmt.Sprintf("if isNil := %s == nil; isNil != %s {\nt.Errorf(%q, isNil, %[2]s)\n}", actual, wantNil, label+" is nil: %t, want %t")
}
