package testfile

import (
	"fmt"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
)

type value = executor.Value

// A context says how much of its type an expression must spell out.
type context int

const (
	typed    context = iota // The expression gives its whole type, as on the right of :=.
	assigned                // A constant or nil may take its type from the place that it is assigned to.
	element                 // As an element of another literal, a composite literal may omit its type too.
	spread                  // The value is a slice that supplies the variadic arguments of a call.
)

// A speller writes values as Go expressions.
type speller struct {
	*catalog.Catalog
	*imports
}

func (s speller) typeName(index int) string { return types.TypeString(s.Types[index].Go, s.qualify) }

// contextOf returns the context for a value in a place of some type. If the types differ, the place is an interface, and the
// value must give its own type.
func contextOf(v *value, place int) context {
	if v.Type == place {
		return assigned
	}
	return typed
}

// expression writes a value that needs no statement.
func (s speller) expression(v *value, in context) string {
	return s.compose(v, in, func(i int, in context) string { return s.expression(&v.Items[i], in) })
}

// compose writes the outermost node of a value, and calls item for the text of each of its items.
func (s speller) compose(v *value, in context, item func(int, context) string) string {
	placed := func(i int) string { return item(i, contextOf(&v.Items[i], s.TypeOfItem(v, i))) }
	var parts []string
	switch {
	case in == spread && (v.Kind == executor.List || v.Kind == executor.Zero):
		for i := range v.Items {
			parts = append(parts, placed(i))
		}
		return strings.Join(parts, ", ") // The formatter drops the comma that no item follows.
	case in == spread:
		return s.compose(v, typed, item) + "..."
	case v.Kind == executor.Call:
		return s.call(v, item)
	}
	t, name := s.Types[v.Type], s.typeName
	inner := func(i int) string {
		if v.Items[i].Type == s.TypeOfItem(v, i) {
			return item(i, element)
		}
		return item(i, typed)
	}
	switch v.Kind {
	case executor.Literal:
		return s.literal(t, v.Text, in)
	case executor.Pointer:
		if v.Items[0].Kind == executor.Zero && (s.Types[t.Elem].IsOpaque || !isComposite(s.Types[t.Elem])) {
			return "new(" + name(t.Elem) + ")"
		}
		return "&" + item(0, typed)
	case executor.Callback:
		return s.named(t, s.callback(v, recording{}, placed), in)
	case executor.List, executor.Map, executor.Struct:
		for i := range v.Items {
			switch {
			case v.Kind == executor.Struct:
				parts = append(parts, v.Fields[i]+": "+placed(i))
			case v.Kind == executor.Map && i%2 == 1:
				parts[len(parts)-1] += ": " + inner(i)
			default:
				parts = append(parts, inner(i))
			}
		}
	default:
		if zero := s.zero(t, in); zero != "" {
			return zero
		}
	}
	const longestLine = 80
	items := strings.Join(parts, ", ")
	if len(items) > longestLine && len(parts) > 1 {
		items = "\n" + strings.Join(parts, ",\n") + ",\n"
	}
	if in == element {
		return "{" + items + "}"
	}
	return name(v.Type) + "{" + items + "}"
}

// named converts a function literal to its named type, such as http.HandlerFunc, if the context does not supply that type.
func (s speller) named(t *catalog.Type, literal string, in context) string {
	if in == typed && t.IsNamed() {
		return s.convert(t, literal)
	}
	return literal
}

func isComposite(t *catalog.Type) bool {
	switch t.Go.Underlying().(type) {
	case *types.Struct, *types.Array:
		return true
	}
	return false
}

// zero returns the zero value of a type, or "" if that must be written as a composite literal.
func (s speller) zero(t *catalog.Type, in context) string {
	switch {
	case isComposite(t):
		return ""
	case t.Is(types.IsString):
		return s.literal(t, "", in)
	case t.Is(types.IsBoolean):
		return s.literal(t, "false", in)
	case t.Is(types.IsNumeric):
		return s.literal(t, "0", in)
	case in != typed || t.IsEmptyInterface():
		return "nil"
	}
	return s.convert(t, "nil")
}

func (s speller) convert(t *catalog.Type, text string) string {
	name := s.typeName(t.Index)
	if strings.HasPrefix(name, "*") || strings.HasPrefix(name, "func") || strings.HasPrefix(name, "<-") {
		name = "(" + name + ")"
	}
	return name + "(" + text + ")"
}

// asCharacter returns an argument as a literal such as 'a', if its parameter is declared as a byte or a rune. It returns "" for any
// other, and for a value that would not read as a character.
func asCharacter(declared types.Type, v *value) string {
	basic, isBasic := declared.(*types.Basic)
	code, err := strconv.ParseInt(v.Text, 10, 32)
	if !isBasic || err != nil || !utf8.ValidRune(rune(code)) {
		return ""
	}
	isASCII := code >= ' ' && code <= '~' || code == '\n' || code == '\r' || code == '\t'
	if basic.Name() == "byte" && isASCII || basic.Name() == "rune" && (isASCII || code >= utf8.RuneSelf) {
		return strconv.QuoteRuneToASCII(rune(code))
	}
	return ""
}

func (s speller) literal(t *catalog.Type, text string, in context) string {
	switch {
	case t.IsTime():
		return s.instant(text)
	case t.IsText():
		const longestRun = 12
		if len(text) > longestRun && search.IsRun(text) {
			text = fmt.Sprintf("%s(%s, %d)", s.member("strings", "Repeat"), quote(text[:1]), len(text))
			if t.Index == executor.StringType {
				return text
			}
			return s.convert(t, text)
		}
		if text = quote(text); !t.Is(types.IsString) {
			return s.convert(t, text)
		}
	case t.IsDuration() && text != "0":
		return s.duration(text)
	case t.Is(types.IsInteger):
		var names []string
		for _, constant := range t.ConstantsFor(text) {
			names = append(names, catalog.Reference(&catalog.Func{Object: constant}, s.qualify))
		}
		if len(names) > 0 {
			return strings.Join(names, " | ")
		}
		if n, _ := strconv.Atoi(text); t.Go.String() == "rune" && ' ' <= n && n <= '~' {
			return strconv.QuoteRune(rune(n))
		}
	case t.Go == types.Typ[types.Float64] && in == typed && !strings.ContainsAny(text, ".e"):
		return text + ".0"
	}
	if isDefault := t.Index <= executor.StringType || t.Go == types.Typ[types.Float64]; in == typed && !isDefault {
		return s.convert(t, text)
	}
	return text
}

func quote(text string) string {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) && !strings.Contains(text, "\t") {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

func (s speller) instant(text string) string {
	at, _ := time.Parse(time.RFC3339Nano, text)
	return fmt.Sprintf("%s(%d, %d, %d, %d, %d, %d, %d, %s)",
		s.member("time", "Date"), at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), s.member("time", "UTC"))
}

func (s speller) duration(text string) string {
	n, _ := strconv.ParseInt(text, 10, 64)
	unit := "Nanosecond"
	for i, factor := range []int64{1000, 1000, 1000, 60, 60} {
		if n%factor != 0 {
			break
		}
		n, unit = n/factor, []string{"Microsecond", "Millisecond", "Second", "Minute", "Hour"}[i]
	}
	switch unit = s.member("time", unit); n {
	case 1:
		return unit
	case -1:
		return "-" + unit
	}
	return fmt.Sprintf("%d * %s", n, unit)
}

func (s speller) call(v *value, item func(int, context) string) string {
	f := s.Funcs[v.Func]
	var arguments []string
	for i := range v.Items {
		in := contextOf(&v.Items[i], f.Params[i])
		if i == 0 && f.Form != catalog.Function {
			in = typed
		}
		if f.Variadic && i == len(v.Items)-1 {
			in = spread
		}
		arguments = append(arguments, item(i, in))
	}
	if f.Form != catalog.Named && f.Form != catalog.Function && token.IsIdentifier(strings.TrimPrefix(arguments[0], "&")) {
		arguments[0] = strings.TrimPrefix(arguments[0], "&") // Go takes the address itself.
	}
	switch f.Form {
	case catalog.Named:
		return catalog.Reference(f, s.qualify)
	case catalog.Function:
		return catalog.Reference(f, s.qualify) + "(" + strings.Join(arguments, ", ") + ")"
	case catalog.Assign:
		return arguments[0] + "." + f.Object.Name() + " = " + arguments[1]
	case catalog.FieldMethod:
		arguments[0] += "." + f.Field + "." + f.Object.Name()
	case catalog.Method:
		if strings.HasPrefix(arguments[0], "&") || strings.Contains(arguments[0], " * ") || strings.Contains(arguments[0], " | ") || strings.HasPrefix(arguments[0], "-") {
			arguments[0] = "(" + arguments[0] + ")"
		}
		arguments[0] += "." + f.Object.Name()
	case catalog.Invoke:
	}
	return arguments[0] + "(" + strings.Join(arguments[1:], ", ") + ")"
}

func (s speller) signatureOf(callback *value) *types.Signature {
	return s.Types[callback.Type].Go.Underlying().(*types.Signature)
}

// callback writes a function literal.
func (s speller) callback(v *value, into recording, item func(int) string) string {
	signature, log := s.signatureOf(v), into.log
	var params, logged, results, returned, statements []string
	for i := range signature.Params().Len() {
		t := signature.Params().At(i).Type()
		name, spelled := "_ ", types.TypeString(t, s.qualify)
		if signature.Variadic() && i == signature.Params().Len()-1 {
			spelled = "..." + strings.TrimPrefix(spelled, "[]")
		}
		if basic, ok := t.Underlying().(*types.Basic); ok && log != "" && basic.Info()&(types.IsOrdered|types.IsBoolean) != 0 && basic.Kind() != types.Uintptr {
			name = string(rune('a'+len(logged))) + " "
			logged = append(logged, strings.TrimSpace(name))
		}
		if kept, ok := into.arguments[i]; ok {
			name, statements = kept.parameter+" ", append(statements, kept.statement())
		}
		params = append(params, name+spelled)
	}
	if len(logged)+len(into.arguments) == 0 {
		for i := range params {
			params[i] = strings.TrimPrefix(params[i], "_ ")
		}
	}
	switch {
	case len(logged) > 0:
		format := strings.TrimSpace(strings.Repeat("%v ", len(logged)))
		statements = append(statements, fmt.Sprintf("%s = append(%[1]s, %s(%q, %s))", log, s.member("fmt", "Sprintf"), format, strings.Join(logged, ", ")))
	case log != "":
		statements = append(statements, log+"++")
	}
	for i := range v.Items {
		results, returned = append(results, s.typeName(s.TypeOfItem(v, i))), append(returned, item(i))
	}
	if len(returned) > 0 {
		statements = append(statements, "return "+strings.Join(returned, ", "))
	}
	body := strings.Join(statements, "\n")
	if len(statements) > 1 {
		body = "\n" + body + "\n"
	}
	return fmt.Sprintf("func(%s) (%s) {%s}", strings.Join(params, ", "), strings.Join(results, ", "), body)
}
