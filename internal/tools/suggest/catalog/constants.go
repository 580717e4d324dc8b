package catalog

import (
	"go/constant"
	"go/types"
	"math/bits"
	"slices"
	"strconv"
)

// Constants returns the exported constants of a named integer type.
func (t *Type) Constants() []*types.Const { return t.constants }

// findConstants returns the exported constants that a named integer type has in its own package. Those of a duration are only units.
func findConstants(t *Type) (constants []*types.Const) {
	named, isNamed := t.Go.(*types.Named)
	if !isNamed || !t.Is(types.IsInteger) || t.IsDuration() {
		return nil
	}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Exported() && types.Identical(c.Type(), named) {
			constants = append(constants, c)
		}
	}
	return constants
}

// HasConstants reports whether the values of an integer type have names.
func (t *Type) HasConstants() bool { return len(t.Constants()) > 0 }

// IsFlags reports whether a type's constants are meant to be combined: there are three or more, of one bit each.
func (t *Type) IsFlags() bool {
	return len(t.constants) >= 3 && !slices.ContainsFunc(t.constants, func(c *types.Const) bool { return bits.OnesCount64(valueOf(c)) != 1 })
}

func valueOf(c *types.Const) uint64 {
	n, _ := constant.Uint64Val(c.Val())
	return n
}

// Constant returns the value of a constant as a literal, or "" if f is none.
func (f *Func) Constant() string {
	if c, ok := f.Object.(*types.Const); ok {
		return c.Val().ExactString()
	}
	return ""
}

// ConstantsFor returns the constant whose value is the decimal literal. If there is none and the type [Type.IsFlags], it returns the
// flags that add up to the value. Otherwise it returns none.
func (t *Type) ConstantsFor(literal string) []*types.Const {
	constants := t.constants
	if i := slices.IndexFunc(constants, func(c *types.Const) bool { return c.Val().ExactString() == literal }); i >= 0 {
		return constants[i : i+1]
	}
	rest, err := strconv.ParseUint(literal, 10, 64)
	if err != nil || !t.IsFlags() {
		return nil
	}
	constants = slices.SortedFunc(slices.Values(constants), func(a, b *types.Const) int { return bits.Len64(valueOf(a)) - bits.Len64(valueOf(b)) })
	constants = slices.DeleteFunc(constants, func(c *types.Const) bool {
		isSet := rest&valueOf(c) != 0
		rest &^= valueOf(c)
		return !isSet
	})
	if rest != 0 {
		return nil
	}
	return constants
}
