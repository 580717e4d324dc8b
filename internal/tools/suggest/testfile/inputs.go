package testfile

import (
	"fmt"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
)

// This file describes a row's inputs in a few words each, of which its name is then made.

// An input describes one argument of a row, or a part of one.
type input struct {
	// place has the names under which it and the calls around it are passed. Rows differ in an input only if they have another text in the same place.
	place, text string
	prominence  prominence
}

// prominence says how well an input would serve in a name. The least comes first.
type prominence int

const (
	notable  prominence = iota // it stands out, as "nil reader" does
	ordinary                   // it is a value
	awkward                    // it is too long or odd to quote
)

// inputs describes a row's arguments, the most prominent first.
func (r *row) inputs() []input {
	d := &describer{row: r}
	d.visit(&r.Program, "")
	slices.SortStableFunc(d.found, func(a, b input) int { return int(a.prominence - b.prominence) })
	return slices.Compact(d.found)
}

// A describer gathers the descriptions of one row's inputs.
type describer struct {
	*row
	found []input
	outer string // the place of the call whose arguments are being visited
}

func (d *describer) add(p prominence, name, text string) {
	d.found = append(d.found, input{place: d.outer + "." + name, text: text, prominence: p})
}

// visit describes a value that is passed under some name, and all that is in it.
func (d *describer) visit(v *value, name string) {
	switch v.Kind {
	case executor.Call:
		d.visitCall(v, name)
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

func (d *describer) visitCall(v *value, name string) {
	f := d.Funcs[v.Func]
	switch {
	case f.Declaration == nil && f.Object != nil && f.Object.Name() == "ReadFile":
		d.add(notable, name, path.Base(v.Items[0].Text))
	case f.MakesRequest():
		d.add(ordinary, name, strings.TrimSpace(v.Items[0].Text+" "+sanitize(v.Items[1].Text)))
	case f.Declaration == nil && f.IsConstructor() && len(f.Params) > 2: // The settings of a helper, such as a logger, are not what is tested.
	case f.Form == catalog.FieldMethod:
		d.add(notable, name, v.Items[1].Text+" "+strings.ToLower(f.Field))
		d.visit(&v.Items[2], "value")
	default:
		isReceiver := d.Funcs[d.Program.Func].Form == catalog.Method && v == &d.Program.Items[0]
		switch {
		case f == search.SubjectOf(d.Catalog, d.Program) || f.Object == nil || f.Form == catalog.Named && isReceiver || f.IsConstructor():
		case v == &d.Program && f.Form == catalog.Method && types.NewMethodSet(d.Types[f.Params[0]].Go).Len() == 1: // There is nothing else to call.
		case f.Form == catalog.Named:
			d.add(ordinary, name, f.Object.Name())
		case f.Form == catalog.Method && v != &d.Program:
			d.add(notable, name, "after "+f.Object.Name())
		default: // That includes the last call, if the test is named after the function that has made its receiver.
			d.add(notable, name, f.Object.Name())
		}
		defer func(outer string) { d.outer = outer }(d.outer)
		d.outer += "." + name
		d.visitArguments(v, f)
	}
}

func (d *describer) visitArguments(v *value, f *catalog.Func) {
	const mostListed = 2
	for i := range v.Items {
		argument, name := &v.Items[i], d.suggestName(f.Names[i], f.Params[i])
		isReceiver, isVariadic := i == 0 && f.Form == catalog.Method, f.Variadic && i == len(v.Items)-1
		switch character := asCharacter(f.DeclaredType(i), argument); {
		case character != "":
			d.add(ordinary, name, character)
		case isReceiver && d.isBare(argument):
			d.add(awkward, name, "zero value")
		case isVariadic && len(argument.Items) == 0:
			d.add(awkward, name, "no "+spelledOut(name))
		// One or two of many such values would say nothing of the case.
		case isVariadic && len(argument.Items) > mostListed && argument.Items[0].Kind == executor.Literal:
			d.add(ordinary, name, "several "+spelledOut(name))
		// What a method finds in a receiver that it changes is not its input, and must not read as if it were.
		case isReceiver && v == &d.Program && f.Declaration != nil && f.Declaration.ChangesReceiver:
			first := len(d.found)
			d.visit(argument, name)
			if i := slices.IndexFunc(d.found[first:], func(in input) bool { return in.prominence == ordinary }); i >= 0 {
				in := &d.found[first+i]
				*in = input{place: in.place, text: "starting from " + in.text, prominence: notable}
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
		d.add(notable, name, "nil "+spelledOut(name))
	case v.Kind == executor.NoFile:
		d.add(notable, name, "missing file")
	case len(v.Items) == 0 && v.Text == "" && v.Kind != executor.Self && !t.IsOpaque:
		d.add(notable, name, "empty "+spelledOut(name))
	case t.Is(types.IsNumeric) && strings.HasPrefix(v.Text, "-"):
		d.add(notable, name, "negative "+spelledOut(name))
	case v.Kind != executor.Literal:
	case search.IsPlaceholder(v.Text, name):
		d.add(awkward, name, v.Text)
	case hasTypo:
		d.add(awkward, name, "length "+strconv.Itoa(len(v.Text)))
		d.add(notable, name, fmt.Sprintf("%s at offset %d", sanitize(strconv.QuoteRuneToASCII(rune(v.Text[at]))), at))
	case len(v.Text) > 8 && search.IsRun(v.Text) || search.IsFiller(v.Text):
		d.add(ordinary, name, spelledOut(name)+" of length "+strconv.Itoa(len(v.Text)))
	case len(v.Text) > longestText:
		d.add(awkward, name, "long "+spelledOut(name))
	case t.IsTime():
		d.add(ordinary, name, strings.TrimSuffix(strings.TrimSuffix(v.Text, "Z"), "T00:00:00"))
	case len(t.ConstantsFor(v.Text)) == 1:
		d.add(ordinary, name, t.ConstantsFor(v.Text)[0].Name())
	case len(t.ConstantsFor(v.Text)) > 1: // Several flags are too long for a name, and their sum says nothing.
	case sanitize(v.Text) != v.Text:
		d.add(awkward, name, describeOdd(v.Text, name))
	case t.IsDuration():
		n, _ := strconv.ParseInt(v.Text, 10, 64)
		d.add(ordinary, name, time.Duration(n).String())
	case t.IsText() || len(d.holes) < 2 && !t.Is(types.IsBoolean):
		d.add(ordinary, name, v.Text)
	default:
		d.add(ordinary, name, name+"="+v.Text)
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

// isBare reports whether a value is a struct or a map with nothing in it, or a pointer to a blank value.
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
