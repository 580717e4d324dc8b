package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

// Title says in a few words what was found.
func (f Finding) Title() string {
	m := f.Lead()
	name, size := functionName(m), humanize.Count(len(f.Mutants), "mutant")
	switch f.Kind {
	case Unchecked:
		return fmt.Sprintf("the whole body of %s can go unnoticed (%s)", name, size)
	case Uncalled:
		return fmt.Sprintf("no test calls %s (%s)", name, size)
	case Unreached:
		return fmt.Sprintf("no test reaches %s of %s (%s)", f.lines(), name, size)
	}
	return Change(m)
}

// Change says what a mutant changes, and in which function.
func Change(m *result.Mutant) string { return m.Description + " in " + functionName(m) }

// Advice says in one line which test to write.
func (f Finding) Advice() string {
	switch f.Kind {
	case Uncalled:
		return "add a test that calls " + functionName(f.Lead()) + " and checks the outcome"
	case Unreached:
		return "add a case that takes this path and checks the outcome"
	}
	return Advice(f.Lead())
}

// Status returns the status that the finding is listed under.
func (f Finding) Status() result.Status { return f.Lead().Status }

// Advice says in one line which test would detect m. It is empty unless m is undetected.
func Advice(m *result.Mutant) string {
	if m.Status == result.NotCovered {
		return "no test reaches this: add a case that does"
	}
	if m.Status != result.Survived {
		return ""
	}
	test := "a test"
	if len(m.Tests) > 0 {
		test = testName(m, m.Tests[0])
	}
	switch {
	case isBody(m):
		return fmt.Sprintf("%s runs %s and passes without its body: assert on what it returns or changes", test, functionName(m))
	case missingInput(m) != "":
		return fmt.Sprintf("no test has %s here: add a case that does", missingInput(m))
	case m.Reason == result.NotInfected:
		return test + " gets here, but only with values for which the change makes no difference: add a case where it does"
	}
	return fmt.Sprintf("%s runs this and checks nothing that depends on it: %s", test, missingCheck(m))
}

func missingInput(m *result.Mutant) string {
	if m.Reason == result.NotInfected {
		return m.DiffersWhen
	}
	return ""
}

func missingCheck(m *result.Mutant) string {
	if m.DiffersWhen != "" {
		return "assert on the outcome of a case with " + m.DiffersWhen
	}
	switch m.Operator {
	case "error":
		if strings.Contains(m.Description, "%w") {
			return "assert on the cause with errors.Is or errors.As"
		}
		return "assert that this case fails, and how"
	case "return":
		return "assert on this result"
	case "statement":
		return "assert on the statement's effect"
	case "defer":
		return "assert on what the deferred call leaves behind"
	case "field":
		return "assert on the field's value"
	case "loop", "branch":
		return "add a case that needs several rounds of the loop"
	case "boundary":
		return "assert on the outcome at the boundary, unless both sides agree there"
	case "condition", "negate", "logical", "operand":
		return "assert on an outcome that differs between the branches"
	case "concurrency":
		return "test it from several goroutines under -race, or with a cancelled context"
	}
	return "assert on a value that it feeds into"
}

// testName returns a test's name without what it shares with m: the package, or else the module.
func testName(m *result.Mutant, test string) string {
	if name, ok := strings.CutPrefix(test, m.Package+"."); ok {
		return name
	}
	return strings.TrimPrefix(test, m.Module+"/")
}

// Tests lists the tests that came closest to m.
func Tests(m *result.Mutant) string {
	names := make([]string, len(m.Tests))
	for i, test := range m.Tests {
		names[i] = testName(m, test)
	}
	return strings.Join(names, ", ")
}

// Reproduce returns the command that judges m again.
func Reproduce(m *result.Mutant) string { return "gomut run --fresh --mutant " + m.ID }

func functionName(m *result.Mutant) string { return cmp.Or(m.Function, m.File) }

// lines returns a phrase such as "lines 3-5, 9".
func (f Finding) lines() string {
	const shown = 5
	var lines []int
	for _, m := range f.Mutants {
		lines = append(lines, m.Line)
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	if len(lines) == 1 {
		return "line " + strconv.Itoa(lines[0])
	}
	var runs []string
	for len(lines) > 0 && len(runs) < shown {
		n := 1
		for n < len(lines) && lines[n] == lines[0]+n {
			n++
		}
		run := strconv.Itoa(lines[0])
		if n > 1 {
			run += "-" + strconv.Itoa(lines[n-1])
		}
		runs, lines = append(runs, run), lines[n:]
	}
	if len(lines) > 0 {
		runs = append(runs, "…")
	}
	return "lines " + strings.Join(runs, ", ")
}
