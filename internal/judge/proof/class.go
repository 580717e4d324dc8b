package proof

import (
	"go/types"
	"math"
)

// A class says what may be concluded from a comparison of two values of a type.
type class int

const (
	// other holds the types whose equal values can still be told apart, such as 0.0 and -0.0,
	// and those of which the proofs know nothing.
	other class = iota
	boolean
	integer
	text // strings
	slice
	nilable // pointers, maps, channels, functions and interfaces
)

func classOf(t types.Type) class {
	if t == nil {
		return other
	}
	if isTypeParameter(t) {
		if allAre(t, types.IsInteger) {
			return integer
		}
		return other
	}
	switch t.Underlying().(type) {
	case *types.Slice:
		return slice
	case *types.Pointer, *types.Map, *types.Chan, *types.Signature, *types.Interface:
		return nilable
	}
	switch {
	case allAre(t, types.IsBoolean):
		return boolean
	case allAre(t, types.IsInteger):
		return integer
	case allAre(t, types.IsString):
		return text
	}
	return other
}

func isTypeParameter(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// allAre reports whether t, or every type that it stands for as a type parameter, is a basic type with one of some properties.
func allAre(t types.Type, properties types.BasicInfo) bool {
	if isTypeParameter(t) {
		return admitsOnly(t, properties)
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}

// admitsOnly reports whether every type that satisfies a constraint is a basic type with one of the given properties.
func admitsOnly(constraint types.Type, properties types.BasicInfo) bool {
	switch u := constraint.Underlying().(type) {
	case *types.Basic:
		return u.Info()&properties != 0
	case *types.Union:
		for term := range u.Terms() {
			if !admitsOnly(term.Type(), properties) {
				return false
			}
		}
		return true
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			if admitsOnly(embedded, properties) {
				return true
			}
		}
	}
	return false
}

// An interval is the integers from lo to hi.
type interval struct{ lo, hi int64 }

// unbounded stands for a bound that is too far away to reason with. Larger constants are treated as unknown values,
// so that no sum of bounds can overflow.
const unbounded = 1 << 40

func (i interval) contains(inner interval) bool { return i.lo <= inner.lo && inner.hi <= i.hi }

// rangeOf returns the values that an integer type can hold on every platform, and those that it can hold on some platform. They
// differ for int, say, which has 32 or 64 bits. For a type parameter, they allow for any integer type in its place.
func rangeOf(t types.Type) (everywhere, somewhere interval) {
	signed, unsigned := interval{-unbounded, unbounded}, interval{0, unbounded}
	switch {
	case classOf(t) != integer:
		return interval{}, signed
	case isTypeParameter(t) && allAre(t, types.IsUnsigned):
		return interval{0, math.MaxUint8}, unsigned
	case isTypeParameter(t):
		return interval{0, math.MaxInt8}, signed
	}
	kind := t.Underlying().(*types.Basic).Kind()
	exact, isExact := map[types.BasicKind]interval{
		types.Int8: {math.MinInt8, math.MaxInt8}, types.Int16: {math.MinInt16, math.MaxInt16}, types.Int32: {math.MinInt32, math.MaxInt32},
		types.Uint8: {0, math.MaxUint8}, types.Uint16: {0, math.MaxUint16}, types.Uint32: {0, math.MaxUint32},
	}[kind]
	switch {
	case isExact:
		return exact, exact
	case allAre(t, types.IsUnsigned):
		return interval{0, math.MaxUint32}, unsigned
	}
	return interval{math.MinInt32, math.MaxInt32}, signed
}
