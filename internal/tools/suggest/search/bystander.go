package search

import (
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// isBystander reports whether an argument could be a callback or a recorder of the test's own, but is some other feature of the
// module. A handler for a middleware to wrap, say, should not be the package's profiler: the test would then be about both.
func (g *generator) isBystander(s slot) bool {
	made := s.value
	for made.Kind == executor.Prepared {
		made = &made.Items[0]
	}
	if made.Kind != executor.Call && made.Kind != executor.Pointer || s.isReceiver || g.IsOwn(s.of) || g.IsOption(s.of) {
		return false
	}
	isOfModule := made.Kind == executor.Pointer && g.IsOwn(g.Types[made.Items[0].Type])
	if made.Kind == executor.Call {
		object := g.Funcs[made.Func].Object
		isOfModule = object != nil && g.IsInModule(object.Pkg())
	}
	hasHelper := s.of.IsInterface() && !s.of.IsEmptyInterface() && s.of.Index != executor.ErrorType &&
		slices.ContainsFunc(s.of.Implementers, func(index int) bool { return isMadeByHelper(g.Types[index]) })
	return isOfModule && (hasHelper || g.callbackFor(s.of) != nil)
}
