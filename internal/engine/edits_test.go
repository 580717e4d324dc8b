package engine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
)

var (
	edits    = flag.Int("edits", 12, "how many random edits TestEditsLeaveNoStaleVerdict makes")
	editSeed = flag.Uint64("edits.seed", 1, "the seed of those edits")
)

// TestEditsLeaveNoStaleVerdict holds the verdicts that outlast each edit to those of judging every mutant anew.
func TestEditsLeaveNoStaleVerdict(t *testing.T) {
	const editsEach = 25 // Each program is edited this often, and then a new one takes its place.
	random, s := rand.New(rand.NewPCG(*editSeed, 0)), open(t, "-- p/p.go --\npackage p\n")
	s.reopen(engine.Options{Operators: "arithmetic,boundary,condition,statement,defer"})
	var p *program
	reused, total := 0, 0
	for n := range *edits {
		edit := "a new program"
		if n%editsEach == 0 {
			p = newProgram(random)
			p.write(t, s.dir)
			s.rerun()
		}
		before := p.code() + p.testCode()
		for p.code()+p.testCode() == before {
			edit = p.edit()
		}
		p.write(t, s.dir)
		report := s.rerun()
		fresh := slices.Clone(report.Mutants)
		if err := s.Judge(t.Context(), fresh, judge.BySchema); err != nil {
			t.Fatal(err)
		}
		for i, m := range report.Mutants {
			if now := fresh[i].Status; m.Status != now && m.Status.Detected() != now.Detected() || m.Status.Undetected() && m.Status != now {
				t.Fatalf("edit %d, %s: %s:%d: %s is %s (reused: %t), but %s afresh\nbefore:\n%s\nafter:\n%s",
					n, edit, m.File, m.Line, m.Description, m.Label(), m.Reused, fresh[i].Label(), before, p.code()+p.testCode())
			}
		}
		reused, total = reused+report.Summary.Reused, total+report.Summary.Total
	}
	t.Logf("%d edits: %d of %d verdicts were reused", *edits, reused, total)
	if reused < total/4 {
		t.Errorf("so few verdicts were reused that the test shows little")
	}
}

func (s *session) rerun() *result.Report {
	s.Helper()
	s.Changed()
	report, err := s.Engine.Run(s.Context(), engine.Query{})
	if err != nil {
		s.Fatal(err)
	}
	return report
}

// A program is a package that can be edited at random, and that can say what its tests must expect. Its functions call each other
// on some paths only, so a mutant can run code that no test runs. Some share state, so one test can leave something for the next.
type program struct {
	*rand.Rand
	functions []function
	tests     []test
	limit     int  // a constant
	start     int  // of the variable counter
	factor    int  // in the method of a type that is only known by an interface
	hasMethod bool // that type has the method
	comments  int
	named     int // tests so far

	counter, cached int // the package's state during an evaluation
}

// A function is "if x < bound { return low + a }; return high + b", with some statement before it.
type function struct {
	bound, a, b int
	low, high   term
	statement   statement
}

// A term is a call of a later function if it is positive, and else one of these.
type term int

const (
	argument term = -iota
	constant
	variable
	cachedValue
	throughInterface
	numTerms = 5
)

type statement int

const (
	count    statement = iota // leaves the counter changed
	borrow                    // changes it, and puts it back by defer
	numKinds = 7              // The others are no statement.
)

// A test checks the remainder of one call, so that it can stay as it is while the result changes.
type test struct {
	name, function, argument, modulus int
	resets                            bool // it first puts the counter back to its start
}

func newProgram(random *rand.Rand) *program {
	p := &program{Rand: random, functions: make([]function, 7), limit: 5, start: 1, factor: 3}
	for i := range p.functions {
		p.functions[i] = function{p.IntN(8), 1 + p.IntN(6), 1 + p.IntN(6), p.term(i), p.term(i), statement(p.IntN(numKinds))}
	}
	for range 5 {
		p.addTest()
	}
	return p
}

// term keeps the last function to its argument, since the cached value comes from it.
func (p *program) term(caller int) term {
	switch last := len(p.functions) - 1; {
	case caller == last:
		return argument
	case p.IntN(5) < 2:
		return term(caller + 1 + p.IntN(last-caller))
	}
	return term(-p.IntN(numTerms))
}

func (p *program) addTest() {
	p.named++
	p.tests = slices.Insert(p.tests, p.IntN(len(p.tests)+1), test{p.named, p.IntN(len(p.functions)), p.IntN(8), 1 + p.IntN(4), p.IntN(5) == 0})
}

func (p *program) edit() string {
	i, t := p.IntN(len(p.functions)), p.IntN(len(p.tests))
	f := &p.functions[i]
	edits := []struct {
		name  string
		apply func()
	}{
		{"a number in a function", func() { f.a = 1 + p.IntN(6) }},
		{"another number in a function", func() { f.b = 1 + p.IntN(6) }},
		{"a condition", func() { f.bound = p.IntN(8) }},
		{"a call", func() { f.low = p.term(i) }},
		{"another call", func() { f.high = p.term(i) }},
		{"a statement", func() { f.statement = statement(p.IntN(numKinds)) }},
		{"a constant", func() { p.limit = p.IntN(9) }},
		{"a variable's initialiser", func() { p.start = p.IntN(9) }},
		{"a method", func() { p.factor = p.IntN(9) }},
		{"a method added or removed", func() { p.hasMethod = !p.hasMethod }},
		{"a comment", func() { p.comments++ }},
		{"a test added", p.addTest},
		{"another test added", p.addTest},
		{"a test's input", func() { p.tests[t].argument = p.IntN(8) }},
		{"a test's check", func() { p.tests[t].modulus = 1 + p.IntN(4) }},
		{"a test's set-up", func() { p.tests[t].resets = !p.tests[t].resets }},
		{"a test removed", func() { p.tests = slices.Delete(p.tests, t, t+min(len(p.tests)-1, 1)) }},
		{"tests swapped", func() { p.tests[0], p.tests[t] = p.tests[t], p.tests[0] }},
	}
	edit := edits[p.IntN(len(edits))]
	edit.apply()
	return edit.name
}

func (p *program) write(t *testing.T, dir string) {
	for name, text := range map[string]string{"p.go": p.code(), "p_test.go": p.testCode()} {
		if err := os.WriteFile(filepath.Join(dir, "p", name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func (p *program) code() string {
	var text strings.Builder
	fmt.Fprintf(&text, `package p
%s
const limit = %d

var counter = %d

var cached int

func cache() int {
	if cached == 0 {
		cached = F%d(4)
	}
	return cached
}

type box struct{}

func scale(v any, x int) int {
	if s, ok := v.(interface{ Scale(int) int }); ok {
		return s.Scale(x)
	}
	return x
}
`, strings.Repeat("// A comment.\n", p.comments), p.limit, p.start, len(p.functions)-1)
	if p.hasMethod {
		fmt.Fprintf(&text, "func (box) Scale(x int) int { return x * %d }\n", p.factor)
	}
	spell := func(t term) string {
		if t > 0 {
			return fmt.Sprintf("F%d(x)", t)
		}
		return []string{"x", "x*limit", "counter", "cache()", "scale(box{}, x)"}[-t]
	}
	for i, f := range p.functions {
		statement := map[statement]string{count: "counter += x", borrow: "counter++\n\tdefer func() { counter-- }()"}[f.statement]
		fmt.Fprintf(&text, "func F%d(x int) int {\n\t%s\n\tif x < %d {\n\t\treturn %s + %d\n\t}\n\treturn %s + %d\n}\n", i, statement, f.bound, spell(f.low), f.a, spell(f.high), f.b)
	}
	return text.String()
}

func (p *program) testCode() string {
	var text strings.Builder
	text.WriteString("package p\n\nimport \"testing\"\n")
	p.counter, p.cached = p.start, 0
	for _, t := range p.tests {
		setUp := ""
		if t.resets {
			setUp, p.counter = fmt.Sprint("counter = ", p.start), p.start
		}
		fmt.Fprintf(&text, "func Test%d(t *testing.T) {\n\t%s\n\tif F%d(%d)%%%d != %d {\n\t\tt.Fail()\n\t}\n}\n",
			t.name, setUp, t.function, t.argument, t.modulus, p.call(t.function, t.argument)%t.modulus)
	}
	return text.String()
}

func (p *program) call(i, x int) int {
	f := p.functions[i]
	switch f.statement {
	case count:
		p.counter += x
	case borrow:
		p.counter++
		defer func() { p.counter-- }()
	}
	if x < f.bound {
		return p.value(f.low, x) + f.a
	}
	return p.value(f.high, x) + f.b
}

func (p *program) value(t term, x int) int {
	switch {
	case t > 0:
		return p.call(int(t), x)
	case t == constant:
		return x * p.limit
	case t == variable:
		return p.counter
	case t == cachedValue && p.cached == 0:
		p.cached = p.call(len(p.functions)-1, 4)
		return p.cached
	case t == cachedValue:
		return p.cached
	case t == throughInterface && p.hasMethod:
		return x * p.factor
	}
	return x
}
