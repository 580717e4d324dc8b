package search

import (
	"cmp"
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// SubjectOf returns the function that a program is a test of: the last of the package's own that it calls. It is nil if
// there is none.
func SubjectOf(c *catalog.Catalog, program executor.Value) (subject *catalog.Func) {
	program.Walk(func(v *value) {
		if subject != nil || v.Kind != executor.Call {
			return
		}
		if callee := calleeOf(c, v); callee.Declaration != nil {
			subject = callee
		}
	})
	return subject
}

// A Topic is what one test is about. Its cases share their subject, and are alike in the ways that the test's name tells.
type Topic struct {
	// Function is the subject's name, and Variant the end of the test's name, such as "WithoutStrict" if its cases set that variable.
	Function, Variant string
	// Test names the test if it exists already. Its cases may then have any subjects.
	Test string
}

// TopicOf returns the topic of a case.
func TopicOf(c *catalog.Catalog, of *Case) Topic {
	if of.Row != nil {
		return Topic{Test: of.Row.Test}
	}
	topic := Topic{Function: c.Name(SubjectOf(c, of.Program))}
	if of.OnlyReturns() {
		topic.Variant = "DoesNotPanic"
	} else if of.isUnusual {
		topic.Variant = "UnusualInput" // Whoever does not want to promise these results can then delete them all at once.
	}
	for _, name := range of.Program.Switches() {
		topic.Variant += cmp.Or(map[string]string{"true": "With", "false": "Without"}[c.Flipped(name, name)], "WithOther") + name
	}
	return topic
}

// FocusOf returns the function that sets up each of some cases, and holds all their mutants that lie in functions, as an option or a
// setter does. Their test is about that function, whichever shows its effect. It returns nil if there is none.
func FocusOf(c *catalog.Catalog, cases []*Case) *catalog.Func {
	for _, index := range functionsOf(cases[0].Program)[1:] {
		f := c.Funcs[index]
		isInside := func(kill Target) bool { return kill.Declaration == f.Declaration }
		isElsewhere := func(kill Target) bool { return kill.Declaration != nil && !isInside(kill) }
		if f.Declaration != nil && !slices.ContainsFunc(cases, func(other *Case) bool {
			return !slices.Contains(functionsOf(other.Program), index) || !slices.ContainsFunc(other.Kills, isInside) || slices.ContainsFunc(other.Kills, isElsewhere)
		}) {
			return f
		}
	}
	return nil
}

// subjectOf returns the declaration that a case is a test of.
func (g *generator) subjectOf(c *Case) *catalog.Declaration {
	return SubjectOf(g.Catalog, c.Program).Declaration
}

// callDirectly makes each call of an interface's method a call of the receiver's own, where that is known. Both are written alike,
// but only the latter has a declaration, and so examples and a place in the call graph.
func callDirectly(c *catalog.Catalog, program *value) {
	program.Walk(func(v *value) {
		if v.Kind == executor.Call {
			v.Func = calleeOf(c, v).Index
		}
	})
}

// calleeOf returns the function that a call runs. For a method of an interface, it returns the method of the receiver's concrete
// type, if the catalog has that.
func calleeOf(c *catalog.Catalog, call *value) *catalog.Func {
	f := c.Funcs[call.Func]
	if f.Form == catalog.Method {
		for _, method := range c.Types[call.Items[0].Type].Users {
			if method.Form == catalog.Method && method.Object.Name() == f.Object.Name() {
				return method
			}
		}
	}
	return f
}

// isRelayed reports whether a program comes to a hunt's mutant only by way of another exported function than its subject.
func (s *searcher) isRelayed(program value, h *hunt) bool {
	subject := SubjectOf(s.Options.Catalog, program)
	isSubject := func(f *catalog.Func) bool { return subject != nil && f.Declaration == subject.Declaration }
	return len(h.fronts) > 0 && !slices.ContainsFunc(h.fronts, isSubject) && slices.ContainsFunc(h.entries, isSubject)
}

// isSetUpBy reports whether a hunt's mutant lies in an exported method that a program calls only to prepare a value, and that the
// program's subject does not lead to.
func (s *searcher) isSetUpBy(program value, h *hunt) (is bool) {
	program.Walk(func(v *value) {
		is = is || v.Kind == executor.Prepared && slices.ContainsFunc(v.Items[1:], func(step value) bool { return slices.Contains(h.fronts, s.Funcs[step.Func]) })
	})
	return is && !s.isAbout(program, h)
}

// isAbout reports whether the function that a program tests can lead to a mutant. If it cannot, and the mutant shows only by a
// panic, that panic comes from a call which merely sets the test up, and the test would not say what it is for.
func (s *searcher) isAbout(program value, h *hunt) bool {
	// No call graph shows the way to a function that is only called through a variable.
	if !slices.ContainsFunc(h.entries, func(f *catalog.Func) bool { return f.Exported }) {
		return true
	}
	for call := program; call.Kind == executor.Call || call.Kind == executor.Prepared; call = call.Items[0] {
		if call.Kind == executor.Prepared {
			continue
		}
		f := s.Funcs[call.Func]
		isImplementation := func(entry *catalog.Func) bool {
			return f.Form == catalog.Method && entry.Form == catalog.Method && entry.Object.Name() == f.Object.Name()
		}
		if f.Declaration != nil {
			return slices.Contains(h.entries, f)
		} else if slices.ContainsFunc(h.entries, isImplementation) || len(call.Items) == 0 {
			return true
		}
	}
	return true
}
