package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

// Advice returns, by ID, what a test must do to detect each undetected mutant.
// It is for the formats that list mutants and not findings.
func Advice(findings []result.Finding) map[string]string {
	advice := map[string]string{}
	for _, f := range findings {
		for _, id := range f.Mutants {
			advice[id] = f.Message
		}
		for _, c := range f.Cases {
			for _, id := range c.Mutants {
				advice[id] = c.Text
			}
		}
		for _, id := range f.Mutants {
			advice[id] = strings.TrimSpace(advice[id] + " " + WhyLow(&f))
		}
		for _, id := range f.NewMutants {
			advice[id] = "New since the baseline. " + advice[id]
		}
	}
	return advice
}

// Count returns a line such as "12 findings (3 high, 5 normal, 4 low)".
func Count(findings []result.Finding) string {
	var parts []string
	add := func(label string, matches func(result.Finding) bool) {
		if n := len(findings) - len(slices.DeleteFunc(slices.Clone(findings), matches)); n > 0 {
			parts = append(parts, humanize.Number(n)+" "+label)
		}
	}
	add("new since the baseline", func(f result.Finding) bool { return f.New })
	for _, priority := range []result.Priority{result.High, result.Normal, result.Low} {
		add(string(priority), func(f result.Finding) bool { return f.Priority == priority })
	}
	return humanize.Count(len(findings), "finding") + " (" + strings.Join(parts, ", ") + ")"
}

// Decision states what a gate has decided, and why.
func Decision(gate result.Gate) string {
	if gate.Passed {
		return gate.Name + " passed: " + gate.Reason
	}
	return gate.Name + " failed: " + gate.Reason
}

// Heading returns words such as "add input (new, high priority)".
func Heading(f *result.Finding) string {
	var labels []string
	if f.New {
		labels = append(labels, "new")
	}
	if f.Priority != result.Normal {
		labels = append(labels, string(f.Priority)+" priority")
	}
	heading := strings.ReplaceAll(string(f.Kind), "-", " ")
	if len(labels) > 0 {
		heading += " (" + strings.Join(labels, ", ") + ")"
	}
	return heading
}

// CasesShown is how many of a finding's cases a report lists where space is short.
const CasesShown = 8

// Cases returns a line for each of the first limit cases of f, and then a line that counts the rest, if there are more.
func Cases(f *result.Finding, limit int) (lines []string) {
	for i, c := range f.Cases {
		if i == limit {
			return append(lines, "and "+humanize.Count(len(f.Cases)-i, "more case")+": `gomut show "+f.ID+"`")
		}
		place := fmt.Sprintf("line %d", c.Line)
		if c.File != f.File {
			place = fmt.Sprintf("%s:%d", c.File, c.Line)
		}
		if c.New {
			place += " (new)"
		}
		lines = append(lines, place+": "+c.Text)
	}
	return lines
}

// WhyLow returns a sentence that says why f has a low priority, or "" if it has another.
func WhyLow(f *result.Finding) string {
	if f.Priority != result.Low {
		return ""
	}
	return "Its priority is low, since " + f.Reason + "."
}

// Home returns a sentence that says which test to extend or to put the new test beside, or "" if no test is near. The function
// path chooses how to name that test's file.
func Home(f *result.Finding, tree *source.Tree, path func(*source.File) string) string {
	if f.Closest == nil {
		if len(f.Tests) == 0 {
			return ""
		}
		return "Extend " + testName(&result.Mutant{Module: f.Module, Package: f.Package}, f.Tests[0]) + "."
	}
	verb := "Extend"
	if len(f.Tests) == 0 {
		verb = "Add it beside"
	}
	file := tree.File(&result.Mutant{Module: f.Module, File: f.Closest.File})
	return fmt.Sprintf("%s %s (%s:%d).", verb, f.Closest.Name, path(file), f.Closest.Line)
}

// Suggested says which tests gomut suggest has found for a finding, or returns "" if none.
func Suggested(f *result.Finding) string {
	var names []string
	killed := 0
	for _, test := range f.Suggested {
		names = append(names, test.Title())
		for _, id := range test.Mutants {
			if slices.Contains(f.Mutants, id) {
				killed++
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	share := fmt.Sprintf("%d of its %s", killed, humanize.Count(len(f.Mutants), "mutant"))
	if len(f.Mutants) == 1 {
		share = "its mutant"
	}
	return fmt.Sprintf("gomut suggest has found %s, to kill %s.", strings.Join(names, ", "), share)
}

// Change says what a mutant changes, and in which function.
func Change(m *result.Mutant) string { return m.Description + " in " + cmp.Or(m.Function, m.File) }

// testName shortens a test's full name for a reader who is looking at m: it drops m's package from the front, or else m's module.
func testName(m *result.Mutant, test string) string {
	if name, ok := strings.CutPrefix(test, m.Package+"."); ok {
		return name
	}
	return strings.TrimPrefix(test, m.Module+"/")
}

// Tests lists the tests that came closest to killing m.
func Tests(m *result.Mutant) string {
	names := make([]string, len(m.Tests))
	for i, test := range m.Tests {
		names[i] = testName(m, test)
	}
	return strings.Join(names, ", ")
}

// Reproduce returns the command that judges m again.
func Reproduce(m *result.Mutant) string { return "gomut run --fresh --mutant " + m.ID }
