package finding

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

func outline(mutants []result.Mutant) string {
	var findings []string
	for _, f := range Collect(mutants) {
		words := []string{string(f.Kind)}
		for _, m := range f.Mutants {
			words = append(words, m.ID)
		}
		findings = append(findings, strings.Join(words, " "))
	}
	return strings.Join(findings, ", ")
}

func TestCollectFoldsAndRanks(t *testing.T) {
	reporttest.Equal(t, outline(reporttest.Shop(t).Mutants), "unchecked m5 m6, survivor m1, survivor m3, uncalled m7 m8, unreached m4")
}

func TestOneLineDoesNotCrowdOutOthers(t *testing.T) {
	run := reporttest.New(t)
	f, missed := run.Write("a.go", "a == b && c\nn := 1\n"), reporttest.Missed(result.NotCaught)
	f.Mutate("F", "negate", "==", "!=", missed)
	f.Mutate("F", "logical", "&&", "||", missed)
	f.Mutate("G", "literal", "1", "2", missed)
	reporttest.Equal(t, outline(run.Mutants), "survivor m1, survivor m3, survivor m2")
}

func TestFunctionsOfOneNameStayApart(t *testing.T) {
	run := reporttest.New(t)
	f, missed := run.Write("a.go", "func init() { a++ }\nfunc init() { b-- }\n"), reporttest.Missed(result.NotCaught)
	f.Mutate("init", "body", "{ a++ }", "{}", missed)
	f.Mutate("init", "incdec", "--", "++", missed)
	reporttest.Equal(t, outline(run.Mutants), "unchecked m1, survivor m2")
}

func TestColdLinesAloneDoNotMakeAFunctionUncalled(t *testing.T) {
	var mutants []result.Mutant
	for _, line := range []int{3, 3, 4, 5, 9, 11, 13, 15, 17} {
		mutants = append(mutants, result.Mutant{Function: "F", Line: line, Verdict: result.Verdict{Status: result.NotCovered}})
	}
	reporttest.Equal(t, Collect(mutants)[0].Title(), "no test reaches lines 3-5, 9, 11, 13, 15, … of F (9 mutants)")
}

func TestAdvice(t *testing.T) {
	const unchecked = "TestTotal runs this and checks nothing that depends on it: "
	caught, uninfected := reporttest.Missed(result.NotCaught), reporttest.Missed(result.NotInfected)
	for want, m := range map[string]result.Mutant{
		"no test has n == 0 here: add a case that does":                                                                {DiffersWhen: "n == 0", Verdict: uninfected},
		"TestTotal gets here, but only with values for which the change makes no difference: add a case where it does": {Verdict: uninfected},
		unchecked + "assert on the outcome of a case with n == 0":                                                      {DiffersWhen: "n == 0", Verdict: caught},
		unchecked + "assert on the cause with errors.Is or errors.As":                                                  {Operator: "error", Description: "%w becomes %v", Verdict: caught},
		"a test runs this and checks nothing that depends on it: assert on this result":                                {Operator: "return", Verdict: result.Verdict{Status: result.Survived}},
		"": {Verdict: reporttest.Caught("TestTotal")},
	} {
		m.Package = reporttest.Module + "/cart"
		reporttest.Equal(t, Advice(&m), want)
	}
}

func TestFigures(t *testing.T) {
	reporttest.Equal(t, fmt.Sprintln(Percent(nil), Percent(new(99.99)), Percent(new(100*29.0/50)), Percent(new(100.0))), "n/a 99.9% 58.0% 100.0%\n")
	reporttest.Equal(t, fmt.Sprintln(humanize.Count(1, "test"), humanize.Count(999, "test"), humanize.Count(1234567, "test")), "1 test 999 tests 1,234,567 tests\n")
}

func TestTestsAreNamedAsBrieflyAsIsClear(t *testing.T) {
	m := &result.Mutant{Module: "example.com/shop", Package: "example.com/shop/cart"}
	m.Tests = []string{"example.com/shop/cart.TestA", "example.com/shop/web/api.TestB", "example.com/shop.TestC", "example.com/shopping.TestD"}
	reporttest.Equal(t, Tests(m), "TestA, web/api.TestB, example.com/shop.TestC, example.com/shopping.TestD")
}
