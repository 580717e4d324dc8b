package catalog

import (
	"go/types"
	"regexp"
)

// A Func is anything that a program can call.
type Func struct {
	Index int
	Form  Form
	// Object is the function, method, variable, constant or field. An Invoke has none.
	Object        types.Object
	Field         string // of a FieldMethod
	TypeArguments []types.Type
	// Params and Results are indexes of Catalog.Types. A receiver is the first parameter.
	Params, Results []int
	Names           []string // of the parameters; any may be empty
	ResultNames     []string
	Variadic        bool
	Exported        bool         // a test in another package could make the call
	IsHelper        bool         // it is one of the standard library's [Helpers]
	Declaration     *Declaration // nil unless the package declares it with a body

	declared []types.Type
}

// DeclaredType returns a parameter's type as its declaration spells that. One of the catalog's types stands for all spellings, such
// as byte and uint8, or signatures that differ only in their names.
func (f *Func) DeclaredType(param int) types.Type { return f.declared[param] }

// A Form says how a call is written.
type Form int

// The forms.
const (
	Function    Form = iota // F(a, b)
	Method                  // a.M(b)
	Named                   // V, a variable or a constant
	Invoke                  // a(b)
	Assign                  // a.F = b
	FieldMethod             // a.F.M(b)
)

// MayChangeReceiver reports whether a method may change its receiver, and so is worth calling before another on the same value. A
// method that returns nothing, or only an error first, is assumed to, and so is one whose source is unknown.
func (f *Func) MayChangeReceiver() bool {
	if f.Declaration != nil && len(f.Results) > 0 && f.Results[0] != errorType {
		return f.Declaration.ChangesReceiver
	}
	return true
}

var constructorName = regexp.MustCompile(`New|^(new|Must|Parse|parse|Read|Background)`)

// IsConstructor reports whether a function's name says that it makes a new value.
func (f *Func) IsConstructor() bool {
	return f.Form == Function && constructorName.MatchString(f.Object.Name())
}
