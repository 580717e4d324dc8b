package testfile

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A script is a program as statements. The parts that a row of a table could supply are left as holes,
// so programs that differ only in those have the same text:
//
//	v, err := NewVersion(‹0›)
//	if err != nil { t.Fatal(err) }
//	v.Compare(‹1›)
type script struct {
	speller
	style
	setup []string
	call  string // the last call, whose results are checked
	holes []hole
	// isCoarse makes one hole of a receiver that a call makes, in place of one for each argument of that call. Rows can then share a
	// table although they make their receivers in different ways.
	isCoarse bool

	nodes     map[*value]int          // the number of each node, as in [executor.Observation.Subject]
	subjects  map[int]executor.Aspect // the nodes that are checked afterwards, and so need a name
	names     map[int]string          // the variables that hold the subjects
	callbacks map[int]string          // the variables that hold the callbacks among the subjects
	taken     map[string]bool         // the variable names in use
	self      string                  // the variable that a Self node stands for
}

// A hole is an expression that a column of a table can stand for.
type hole struct {
	name string
	typ  int
	// cell is the hole's text in a row of a table. alone is its text when it is written straight into the statement.
	cell, alone string
	isSpread    bool
}

// holeMark brackets the number of a hole. It cannot be confused with code, since gomut always escapes this byte in Go source.
const holeMark = "\x00"

func newScript(s speller, style style, program *value, checked []executor.Observation, isCoarse bool) *script {
	w := &script{
		speller: s, style: style, isCoarse: isCoarse,
		nodes: map[*value]int{}, subjects: map[int]executor.Aspect{}, names: map[int]string{}, callbacks: map[int]string{}, taken: map[string]bool{},
	}
	program.Walk(func(v *value) { w.nodes[v] = len(w.nodes) })
	for _, o := range checked {
		w.subjects[o.Subject] = o.Aspect
	}
	for _, name := range program.Switches() {
		variable := strings.TrimPrefix(s.qualify(s.Package)+"."+name, ".")
		w.setup = append(w.setup, fmt.Sprintf("defer func(old bool) { %s = old }(%[1]s)\n%[1]s = %s", variable, s.Flipped(variable, name)))
	}
	w.call = w.composeWithHoles(program, typed, "")
	return w
}

// shape returns a text that scripts share if one table can hold them.
func (w *script) shape() string {
	parts := append(slices.Clone(w.setup), w.call)
	for _, h := range w.holes {
		parts = append(parts, strconv.Itoa(h.typ))
	}
	return strings.Join(parts, "\n")
}

// isSubject reports whether a value is checked after the last call, and so needs a variable.
func (w *script) isSubject(v *value) bool {
	_, ok := w.subjects[w.nodes[v]]
	return ok || len(w.checkedParameters(v)) > 0
}

// checkedParameters returns the indexes of a callback's parameters whose arguments are checked afterwards.
func (w *script) checkedParameters(v *value) (parameters []int) {
	if v.Kind != executor.Callback {
		return nil
	}
	for i := range w.signatureOf(v).Params().Len() {
		if _, ok := w.subjects[executor.ArgumentOf(w.nodes[v], i)]; ok {
			parameters = append(parameters, i)
		}
	}
	return parameters
}

// needsStatement reports whether a value cannot be written as one expression.
func (w *script) needsStatement(v *value) bool {
	switch v.Kind {
	case executor.Prepared, executor.Self, executor.File, executor.NoFile, executor.Dir:
		return true
	case executor.Call:
		if len(w.Funcs[v.Func].Results) > 1 {
			return true
		}
	case executor.Pointer:
		if !hasAddress(&v.Items[0], w.Catalog) {
			return true
		}
	default:
	}
	for i := range v.Items {
		if w.isSubject(&v.Items[i]) || w.needsStatement(&v.Items[i]) {
			return true
		}
	}
	return false
}

// hasAddress reports whether a pointer to a value can be written without a variable.
func hasAddress(v *value, c *catalog.Catalog) bool {
	return slices.Contains([]executor.Kind{executor.Zero, executor.List, executor.Map, executor.Struct}, v.Kind) && (v.Kind != executor.Zero || !c.Types[v.Type].IsTime())
}

// composeWithHoles returns the expression for a value, with holes or variables for its items. It adds any statements that the
// items need to w.setup. Name is a hint for naming variables and columns.
func (w *script) composeWithHoles(v *value, in context, name string) string {
	return w.compose(v, in, func(i int, in context) string {
		item, itemName := &v.Items[i], name
		switch v.Kind {
		case executor.Call:
			f := w.Funcs[v.Func]
			if itemName = f.Names[i]; f.Is("os.ReadFile") {
				itemName = "file"
			}
			if character := asCharacter(f.DeclaredType(i), item); character != "" {
				return w.addHole(hole{name: w.suggestName(itemName, item.Type), typ: item.Type, cell: character, alone: character})
			}
			if i == 0 && f.Form != catalog.Function && !w.needsStatement(item) && !w.isSubject(item) && w.isLong(item) && !w.isCoarse {
				return w.declare(w.nameFor(itemName, item), w.composeWithHoles(item, typed, itemName))
			}
			if i == 0 && f.Form != catalog.Function && w.needsStatement(item) && isChain(item) {
				return w.variable(item, itemName)
			}
		case executor.Struct:
			itemName = v.Fields[i]
		case executor.Pointer:
			if !hasAddress(item, w.Catalog) {
				return w.variable(item, name)
			}
			return w.composeWithHoles(item, typed, name)
		default:
		}
		return w.lower(item, w.TypeOfItem(v, i), in, itemName)
	})
}

// isLong reports whether a receiver reads better with a line of its own.
func (w *script) isLong(v *value) bool {
	return v.Kind == executor.Call && w.Funcs[v.Func].Form != catalog.Named || v.Kind == executor.Pointer
}

// isChain reports whether a value is a call with so many parts that another call on its result would be hard to read.
func isChain(v *value) bool {
	const mostNodes = 5
	nodes := 0
	v.Walk(func(*value) { nodes++ })
	return v.Kind == executor.Call && nodes > mostNodes
}

// lower returns the expression for a value in a place of some type: a variable, an expression that contains variables, or else a
// hole. It adds any statements that the value needs to w.setup.
func (w *script) lower(v *value, place int, in context, name string) string {
	isNamed := w.isSubject(v) || v.Kind == executor.Prepared || v.Kind == executor.Self || v.Kind == executor.File || v.Kind == executor.NoFile || v.Kind == executor.Dir ||
		v.Kind == executor.Call && len(w.Funcs[v.Func].Results) > 1
	switch {
	case isNamed && in == spread:
		return w.variable(v, name) + "..."
	case isNamed:
		return w.variable(v, name)
	case w.needsStatement(v):
		return w.composeWithHoles(v, in, name)
	}
	return w.hole(v, place, in, name)
}

func (w *script) hole(v *value, place int, in context, name string) string {
	if place < 0 || !w.Types[place].Exported && w.isExternal {
		return w.expression(v, in)
	}
	return w.addHole(hole{w.suggestName(name, place), place, w.expression(v, contextOf(v, place)), w.expression(v, in), in == spread})
}

func (w *script) addHole(h hole) string {
	w.holes = append(w.holes, h)
	return holeMark + strconv.Itoa(len(w.holes)-1) + holeMark
}

// variable adds the statements that put a value into a variable, and returns the expression that refers to it.
func (w *script) variable(v *value, hint string) (name string) {
	node := w.nodes[v]
	switch {
	case v.Kind == executor.Self:
		return w.self
	case v.Kind == executor.Prepared:
		name = w.prepare(v, hint)
	case v.Kind == executor.Callback && (w.subjects[node] == executor.Calls || len(w.checkedParameters(v)) > 0):
		return w.recordingCallback(v, hint)
	case v.Kind == executor.File || v.Kind == executor.NoFile || v.Kind == executor.Dir:
		name = w.path(v, hint)
	case v.Kind == executor.Call && len(w.Funcs[v.Func].Results) > 1:
		name = w.nameFor(hint, v)
		w.callAndCheck(v, name, hint)
	case v.Kind == executor.Pointer && v.Items[0].Kind == executor.Call && w.Types[v.Items[0].Type].IsStruct():
		name = "&" + w.variable(&v.Items[0], hint) // The variable itself has the fields and the methods.
	case w.needsStatement(v) || v.Kind == executor.Call && !w.isCoarse:
		name = w.declare(w.nameFor(hint, v), w.composeWithHoles(v, typed, hint))
	default:
		name = w.declare(w.nameFor(hint, v), w.hole(v, v.Type, typed, hint))
	}
	w.names[node] = strings.TrimPrefix(name, "&")
	return name
}

func (w *script) declare(name, expression string) string {
	if expression == "nil" {
		w.setup = append(w.setup, "var "+name+" interface{}")
	} else {
		w.setup = append(w.setup, name+" := "+expression)
	}
	return name
}

// prepare puts a Prepared value into a variable, adds the calls that are made on it, and returns the variable's name.
func (w *script) prepare(v *value, hint string) string {
	name := w.variable(&v.Items[0], hint)
	defer func(outer string) { w.self = outer }(w.self)
	for i := range v.Items[1:] {
		w.self = name
		w.callAndCheck(&v.Items[i+1], "", "")
	}
	return name
}

// callAndCheck adds a call that must not fail. Name is the variable for the wanted result, or empty if no result is wanted.
func (w *script) callAndCheck(v *value, name, hint string) {
	call, results := w.composeWithHoles(v, typed, hint), w.Funcs[v.Func].Results
	names := slices.Repeat([]string{"_"}, len(results))
	mayFail := len(results) > 0 && results[len(results)-1] == executor.ErrorType && (name == "" || v.Result < len(results)-1)
	if mayFail {
		names[len(names)-1] = "err"
	}
	switch {
	case name != "":
		names[v.Result] = name
		w.setup = append(w.setup, strings.Join(names, ", ")+" := "+call)
		if mayFail {
			w.setup, w.taken["err"] = append(w.setup, w.mustSucceed("")), true
		}
	case mayFail:
		w.setup = append(w.setup, w.mustSucceed(strings.Join(names, ", ")+" := "+call))
	default:
		w.setup = append(w.setup, call)
	}
}

// mustSucceed returns the statement that ends the test if err is not nil. Assignment, unless it is empty, is run first to set
// err.
func (w *script) mustSucceed(assignment string) string {
	switch call, isOnlyError := strings.CutPrefix(assignment, "err := "); {
	case w.require != "" && assignment == "":
		return w.require + "NoError(t, err)"
	case w.require != "" && isOnlyError:
		return w.require + "NoError(t, " + call + ")"
	case assignment != "":
		assignment += "; "
	}
	return fmt.Sprintf("if %serr != nil {\nt.Fatal(err)\n}", assignment)
}

// path adds the statements that make a temporary file or directory, and returns the variable that holds its path.
func (w *script) path(v *value, hint string) string {
	expression := "t.TempDir()"
	if v.Kind != executor.Dir {
		expression = fmt.Sprintf("%s(t.TempDir(), %q)", w.member("path/filepath", "Join"), executor.TempName)
	}
	name := w.declare(w.nameFor(hint, v), expression)
	if v.Kind == executor.File {
		content := w.hole(&value{Kind: executor.Literal, Type: executor.StringType, Text: v.Text}, executor.StringType, assigned, "content")
		w.setup = append(w.setup, w.mustSucceed(fmt.Sprintf("err := %s(%s, []byte(%s), 0600)", w.member("os", "WriteFile"), name, content)))
	}
	return name
}

func (w *script) nameFor(hint string, v *value) string {
	if w.ReadsFile(v) {
		hint = "data"
	} else if v.Kind == executor.Call && hint == "f" && w.Funcs[v.Func].Object != nil {
		hint = w.Funcs[v.Func].Object.Name() // A function value is known by what has made it.
	}
	return w.unique(w.suggestName(hint, v.Type))
}

// suggestName returns a name for a variable or a column: the hint, which is a parameter's or a field's name, or else a name
// derived from the type with the given index.
func (w *script) suggestName(hint string, index int) string {
	if hint != "" && hint != "_" && hint != "t" {
		return lowerFirst(hint)
	}
	t := w.Types[index]
	for !t.IsNamed() && t.Elem >= 0 {
		t = w.Types[t.Elem]
	}
	if named, ok := t.Go.(*types.Named); ok {
		usual := map[string]string{"net/http/httptest.ResponseRecorder": "rec", "net/http.Request": "req", "context.Context": "ctx"}
		return cmp.Or(usual[named.String()], lowerFirst(named.Obj().Name()))
	}
	return "in"
}

// lowerFirst turns "Name" into "name", "URL" into "url" and "URLPath" into "urlPath".
func lowerFirst(name string) string {
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]) && (i == 0 || i+1 == len(runes) || !unicode.IsLower(runes[i+1])); i++ {
		runes[i] = unicode.ToLower(runes[i])
	}
	if token.IsKeyword(string(runes)) {
		return string(runes) + "Value"
	}
	return string(runes)
}

// unique returns a name for a variable that hides nothing which the test may use.
func (w *script) unique(base string) string {
	isFree := func(name string) bool {
		return !w.taken[name] && !w.isPackageName(name) && w.Package.Scope().Lookup(name) == nil && types.Universe.Lookup(name) == nil &&
			!slices.Contains([]string{"t", "tt", "tests", "err", "want"}, name) && !strings.HasPrefix(name, "got")
	}
	name := base
	if strings.HasPrefix(base, "got") {
		base = "v"
	}
	for n := 2; !isFree(name); n++ {
		name = base + strconv.Itoa(n)
	}
	w.taken[name] = true
	return name
}
