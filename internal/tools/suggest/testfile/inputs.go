package testfile

import (
	"fmt"
	"go/types"
	"net/http"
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

// This file describes a row's inputs in a few words each, of which its name is then made.

// inputs returns short descriptions of a row's arguments: first those that stand out, such as "nil reader", then the ordinary
// values, and last the texts that are too long or odd to quote.
func (r *row) inputs() []string {
	d := &describer{row: r}
	d.visit(&r.Program, "")
	return slices.Concat(d.notable, d.ordinary, d.awkward)
}

// A describer gathers the descriptions of one row's inputs.
type describer struct {
	*row
	notable, ordinary, awkward []string
}

// visit describes a value that is passed under some name, and all that is in it.
func (d *describer) visit(v *value, name string) {
	switch v.Kind {
	case executor.Call:
		d.visitCall(v)
		return
	case executor.Callback: // What it returns is seldom the point, and would be named after the callback.
		return
	default:
	}
	d.describe(v, name)
	for i := range v.Items {
		part := name
		if v.Kind == executor.Struct {
			part = v.Fields[i]
		} else if isEntry := v.Kind == executor.List || v.Kind == executor.Map; isEntry && v.Items[i].Text == "" {
			part = "entry of " + strings.TrimPrefix(name, "entry of ")
		}
		d.visit(&v.Items[i], part)
	}
}

var constructor = regexp.MustCompile(`New|^(new|Must|Parse|parse|Read|Background)`)

func (d *describer) visitCall(v *value) {
	f := d.Funcs[v.Func]
	isConstructor := f.Form == catalog.Function && f.Object != nil && constructor.MatchString(f.Object.Name())
	switch {
	case f.Declaration == nil && f.Object != nil && f.Object.Name() == "ReadFile":
		d.notable = append(d.notable, path.Base(v.Items[0].Text))
	case f.MakesRequest() && v.Items[0].Text == http.MethodGet && v.Items[1].Text == "/":
		d.awkward = append(d.awkward, "plain request")
	case f.MakesRequest():
		d.ordinary = append(d.ordinary, strings.TrimSpace(v.Items[0].Text+" "+sanitize(v.Items[1].Text)))
	case f.Declaration == nil && isConstructor && len(f.Params) > 2: // The settings of a helper, such as a logger, are not what is tested.
	case f.Form == catalog.FieldMethod:
		d.notable = append(d.notable, v.Items[1].Text+" "+strings.ToLower(f.Field))
	default:
		isReceiver := d.Funcs[d.Program.Func].Form == catalog.Method && v == &d.Program.Items[0]
		switch {
		case f == search.SubjectOf(d.Catalog, d.Program) || f.Object == nil || f.Form == catalog.Named && isReceiver || isConstructor:
		case v == &d.Program && f.Form == catalog.Method && types.NewMethodSet(d.Types[f.Params[0]].Go).Len() == 1: // There is nothing else to call.
		case f.Form == catalog.Method && v != &d.Program:
			d.notable = append(d.notable, "after "+f.Object.Name())
		default: // That includes the last call, if the test is named after the function that has made its receiver.
			d.notable = append(d.notable, f.Object.Name())
		}
		d.visitArguments(v, f)
	}
}

func (d *describer) visitArguments(v *value, f *catalog.Func) {
	const mostListed = 2
	for i := range v.Items {
		argument, name := &v.Items[i], d.suggestName(f.Names[i], f.Params[i])
		isReceiver, isVariadic := i == 0 && f.Form == catalog.Method, f.Variadic && i == len(v.Items)-1
		switch {
		case isReceiver && d.isBare(argument), isVariadic && len(argument.Items) == 0:
		// One or two of many such values would say nothing of the case.
		case isVariadic && len(argument.Items) > mostListed && argument.Items[0].Kind == executor.Literal:
			d.ordinary = append(d.ordinary, "several "+spelledOut(name))
		// What a method finds in a receiver that it changes is not its input, and must not read as if it were.
		case isReceiver && v == &d.Program && f.Declaration != nil && f.Declaration.ChangesReceiver:
			first := len(d.ordinary)
			d.visit(argument, name)
			if first < len(d.ordinary) {
				d.ordinary[first] = "starting from " + d.ordinary[first]
			}
		default:
			d.visit(argument, name)
		}
	}
}

// describe describes a value that is no call, leaving aside what is in it.
func (d *describer) describe(v *value, name string) {
	const longestText = 36
	at, hasTypo := d.Typos[v.Text]
	switch t := d.Types[v.Type]; {
	case v.Kind == executor.Zero && t.IsReference():
		d.notable = append(d.notable, "nil "+spelledOut(name))
	case v.Kind == executor.NoFile:
		d.notable = append(d.notable, "missing file")
	case len(v.Items) == 0 && v.Text == "" && v.Kind != executor.Self && !t.IsOpaque:
		d.notable = append(d.notable, "empty "+spelledOut(name))
	case t.Is(types.IsNumeric) && strings.HasPrefix(v.Text, "-"):
		d.notable = append(d.notable, "negative "+spelledOut(name))
	case v.Kind != executor.Literal || search.IsPlaceholder(v.Text, name):
	case hasTypo && d.fails:
		d.notable = append(d.notable, fmt.Sprintf("%s at offset %d", sanitize(strconv.QuoteRuneToASCII(rune(v.Text[at]))), at))
	case len(v.Text) > 8 && search.IsRun(v.Text) || search.IsFiller(v.Text):
		d.ordinary = append(d.ordinary, spelledOut(name)+" of length "+strconv.Itoa(len(v.Text)))
	case len(v.Text) > longestText:
		d.awkward = append(d.awkward, "long "+spelledOut(name))
	case t.IsTime():
		d.ordinary = append(d.ordinary, strings.TrimSuffix(strings.TrimSuffix(v.Text, "Z"), "T00:00:00"))
	case len(t.ConstantsFor(v.Text)) == 1:
		d.ordinary = append(d.ordinary, t.ConstantsFor(v.Text)[0].Name())
	case len(t.ConstantsFor(v.Text)) > 1: // Several flags are too long for a name, and their sum says nothing.
	case sanitize(v.Text) != v.Text:
		d.awkward = append(d.awkward, describeOdd(v.Text, name))
	case t.IsDuration():
		n, _ := strconv.ParseInt(v.Text, 10, 64)
		d.ordinary = append(d.ordinary, time.Duration(n).String())
	case t.IsText() && len(v.Text) > 2 || len(name) < 2 && len(d.holes) < 2:
		d.ordinary = append(d.ordinary, v.Text)
	default:
		d.ordinary = append(d.ordinary, name+"="+v.Text)
	}
}

// spelledOut returns a parameter's name if that is a word. A single letter tells a reader nothing.
func spelledOut(name string) string {
	if len(name) < 2 {
		return "input"
	}
	return name
}

// describeOdd describes a text that a name cannot hold as it is.
func describeOdd(text, name string) string {
	if strings.TrimSpace(text) == "" {
		return "blank " + spelledOut(name)
	}
	if unsafeIn.MatchString(text) {
		return sanitize(strings.Trim(strconv.QuoteToASCII(text), `"`))
	}
	return sanitize(text) + " with extra space"
}

// isBare reports whether a value is a struct or a map with nothing in it, or a pointer to a blank value. Such a receiver is left
// out of a case's name.
func (d *describer) isBare(v *value) bool {
	switch v.Kind {
	case executor.Pointer:
		return d.isBare(&v.Items[0]) || v.Items[0].Kind == executor.Zero
	case executor.Zero:
		return d.Types[v.Type].IsStruct()
	default:
		return len(v.Items) == 0 && (v.Kind == executor.Struct || v.Kind == executor.Map)
	}
}
