package testfile

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A check compares one expression with what a row expects. Subject is the name of a variable in the test, path and aspect are as
// in [executor.Observation], and typ is the index of the expected value's type.
type check struct {
	subject, path string
	aspect        executor.Aspect
	typ           int
}

// part returns the expression that a check is about. The step ".*" in a path follows a pointer, so got with ".P.*" is *got.P.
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
		name = "Err"
	}
	return "want" + upperFirst(name) + map[executor.Aspect]string{
		executor.IsNil: "Nil", executor.Length: "Len", executor.Sentinel: "Is", executor.Wraps: "Wraps", executor.Message: "Text",
		executor.Phrase: "Contains",
	}[c.aspect]
}

func upperFirst(name string) string {
	for _, r := range name {
		return strings.ToUpper(string(r)) + name[len(string(r)):]
	}
	return ""
}

// numberedResult matches the variable for a result that has no better name.
var numberedResult = regexp.MustCompile(`^got\d+$`)

// statement returns the code of a check. Want is the expected value: a column such as tt.want, or a constant. Label names the
// call in a failure message, such as "Parse()".
func (w *script) statement(c check, want, label string) string {
	actual, before := c.part(), ""
	switch {
	case c.subject == "err":
		label += " error"
	case numberedResult.MatchString(actual):
		label += " result " + strings.TrimPrefix(actual, "got")
	case c.subject != "got" || c.path != "":
		label = actual
	}
	switch c.aspect {
	case executor.IsNil:
		return w.nilStatement(actual, want, label)
	case executor.Sentinel:
		return w.sentinelStatement(actual, want, label, w.assert, "Errorf")
	case executor.Phrase:
		if w.assert != "" {
			return fmt.Sprintf("%sContains(t, %s.Error(), %s)", w.assert, actual, want)
		}
		header := ""
		if !strings.HasPrefix(want, "tt.") {
			header, want = "want := "+want+"; ", "want"
		}
		contains := fmt.Sprintf("%s(%s.Error(), %s)", w.member("strings", "Contains"), actual, want)
		return fmt.Sprintf("if %s!%s {\nt.Errorf(%q, %s, %s)\n}", header, contains, label+" = %q, want it to contain %q", actual, want)
	case executor.Wraps:
		unwrapped := w.member("errors", "Unwrap") + "(" + actual + ")"
		if w.assert != "" {
			return fmt.Sprintf("%sError(t, %s)", w.assert, unwrapped)
		}
		return fmt.Sprintf("if %s == nil {\nt.Errorf(\"%%q does not wrap its cause\", %s)\n}", unwrapped, actual)
	case executor.Length:
		actual, label = "len("+actual+")", "len("+label+")"
	case executor.Message:
		actual += ".Error()"
	case executor.Instant:
		actual += ".UTC().Format(" + w.member("time", "RFC3339Nano") + ")"
	case executor.Content:
		content := w.unique("content")
		before, actual, label = fmt.Sprintf("%s, _ := %s(%s)\n", content, w.member("os", "ReadFile"), actual), "string("+content+")", "the file"
	case executor.Sorted:
		before = w.member("sort", "Strings") + "(" + actual + ")\n"
	case executor.Equals, executor.Calls:
	}
	if w.assert != "" {
		return fmt.Sprintf("%s%sEqual(t, %s, %s)", before, w.assert, want, actual)
	}
	return before + w.comparison(c, actual, want, label)
}

// sentinelStatement returns the check that an error is a sentinel. It uses the package of Testify that testify qualifies or, if
// that is empty, the method of testing.T that is named report.
func (w *script) sentinelStatement(actual, want, label, testify, report string) string {
	is := fmt.Sprintf("%s(%s, %s)", w.member("errors", "Is"), actual, want)
	if testify != "" {
		return fmt.Sprintf("%sTrue(t, %s, \"got %%v\", %s)", testify, is, actual)
	}
	return fmt.Sprintf("if !%s {\nt.%s(%q, %s, %s)\n}", is, report, label+" = %v, want %v", actual, want)
}

// plainConstant matches an empty text or a short number, which is simpler to write twice than to name. The group leaves out any
// conversion around it.
var plainConstant = regexp.MustCompile(`^(?:[\w.]+\()?(""|0\.0|-?\d{1,4})\)?$`)

// comparison returns an if statement that reports an error if actual differs from want, for a file without Testify.
func (w *script) comparison(c check, actual, want, label string) string {
	t, verb, header := w.Types[c.typ], "%v", ""
	if t.IsText() || c.typ == executor.StringsType {
		verb = "%q"
	}
	isConstant := !strings.HasPrefix(want, "tt.")
	if isConstant && t.Is(types.IsBoolean) {
		return fmt.Sprintf("if %s%s {\nt.Error(%q)\n}", map[string]string{"true": "!"}[want], actual, fmt.Sprintf("%s = %t, want %s", label, want != "true", want))
	}
	if match := plainConstant.FindStringSubmatch(want); match != nil && t.Is(types.IsConstType) {
		return fmt.Sprintf("if %s != %s {\nt.Errorf(%s, %[1]s)\n}", actual, match[1], quote(label+" = "+verb+", want "+match[1]))
	}
	before := ""
	if isConstant && strings.Contains(want, "\n") {
		before, want = c.column()+" := "+want+"\n", c.column()
	} else if isConstant {
		header, want = "want := "+parenthesized(want)+"; ", "want"
	}
	differs := actual + " != " + want
	switch {
	case t.Is(types.IsConstType):
	case t.IsText():
		differs = fmt.Sprintf("!%s(%s, %s)", w.member("bytes", "Equal"), actual, want)
	default:
		differs = fmt.Sprintf("!%s(%s, %s)", w.member("reflect", "DeepEqual"), actual, want)
	}
	return before + fmt.Sprintf("if %s%s {\nt.Errorf(%q, %s, %s)\n}", header, differs, label+" = "+verb+", want "+verb, actual, want)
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
