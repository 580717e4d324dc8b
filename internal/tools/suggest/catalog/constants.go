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

// ConstantsFor returns the constant whose value is the decimal literal. If there is none and the type's constants are flags
// (three or more, of one bit each), it returns the flags that add up to the value. Otherwise it returns none.
func (t *Type) ConstantsFor(literal string) []*types.Const {
	constants := t.constants
	if i := slices.IndexFunc(constants, func(c *types.Const) bool { return c.Val().ExactString() == literal }); i >= 0 {
		return constants[i : i+1]
	}
	valueOf := func(c *types.Const) uint64 {
		n, _ := constant.Uint64Val(c.Val())
		return n
	}
	rest, err := strconv.ParseUint(literal, 10, 64)
	if err != nil || len(constants) < 3 || slices.ContainsFunc(constants, func(c *types.Const) bool { return bits.OnesCount64(valueOf(c)) != 1 }) {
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
