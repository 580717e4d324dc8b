package finding_test

import (
	"flag"
	"fmt"
	"go/build"
	"go/importer"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

var update = flag.Bool("update", false, "rewrite the findings in testdata")

// TestAdvice holds the findings of each archive in testdata. Its first file is the source, with verdicts as [judged] reads them.
func TestAdvice(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			must(t, err)
			var got strings.Builder
			for _, f := range judged(t, string(archive.Files[0].Data)).WithFindings().Findings {
				fmt.Fprintf(&got, "%s: %s\n", finding.Heading(&f), f.Message)
				for _, line := range finding.Cases(&f, len(f.Cases)) {
					fmt.Fprintf(&got, "\t%s\n", line)
				}
			}
			if *update {
				archive.Files[1].Data = []byte(got.String())
				must(t, os.WriteFile(path, txtar.Format(archive), 0o666))
			}
			reporttest.Equal(t, got.String(), string(archive.Files[1].Data))
		})
	}
}

// standardSources returns packages of one file each, as a supply of code that was not written for these tests.
func standardSources(t *testing.T) (sources []string) {
	t.Helper()
	for _, name := range []string{"text/tabwriter/tabwriter.go", "text/scanner/scanner.go", "flag/flag.go"} {
		src, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", name))
		must(t, err)
		sources = append(sources, string(src))
	}
	return sources
}

func drawVerdicts(t *rapid.T, mutants []result.Mutant) {
	verdicts := rapid.SliceOfN(rapid.SampledFrom([]result.Verdict{
		reporttest.Missed(result.NotCaught), reporttest.Missed(result.NotInfected), {Status: result.NotCovered},
		reporttest.Caught("TestTotal"), {Status: result.Equivalent}, {Status: result.Undecided},
	}), 1, 23).Draw(t, "verdicts")
	for i := range mutants {
		mutants[i].Verdict = verdicts[i%len(verdicts)]
	}
}

func TestEachUndetectedMutantLiesInOneFinding(t *testing.T) {
	var runs []*reporttest.Run
	imports := importer.Default()
	for _, src := range standardSources(t) {
		runs = append(runs, mutate(t, imports, src))
	}
	withoutSource := mutate(t, imports, standardSources(t)[0])
	withoutSource.Remove("cart/cart.go")
	runs = append(runs, withoutSource)

	rapid.Check(t, func(t *rapid.T) {
		run := runs[rapid.IntRange(0, len(runs)-1).Draw(t, "run")]
		drawVerdicts(t, run.Mutants)
		isNew := func(m *result.Mutant) bool { return m.Start%50 == 0 }
		findings := finding.Find(run.Mutants, run.Tree(), isNew)

		times, ids := map[string]int{}, map[string]bool{}
		for i, f := range findings {
			var inCases []string
			for _, c := range f.Cases {
				inCases = append(inCases, c.Mutants...)
			}
			switch {
			case ids[f.ID]:
				t.Fatalf("two findings have the ID %s", f.ID)
			case f.Cases != nil && !slices.Equal(inCases, f.Mutants):
				t.Fatalf("the cases of %s hold %v, and it holds %v", f.ID, inCases, f.Mutants)
			case f.New != (len(f.NewMutants) > 0), f.New && (f.NewMutants[0] != f.Mutants[0] || i > 0 && !findings[i-1].New):
				t.Fatalf("what is new in %s does not come first", f.ID)
			case f.Priority != result.Normal && f.Reason == "":
				t.Fatalf("%s has no reason for its priority", f.ID)
			}
			ids[f.ID] = true
			for _, id := range f.Mutants {
				times[id]++
			}
		}
		for _, m := range run.Mutants {
			if n := times[m.ID]; n > 1 || (n == 1) != m.Status.Undetected() {
				t.Fatalf("%s (%s) on line %d lies in %d findings", m.Description, m.Status, m.Line, n)
			}
		}
	})
}

func TestIDsOutlastEditsAndKills(t *testing.T) {
	const before = `package cart

func Total(price, age int) int {
	if age < 18 { // not-infected: <=
		price /= 2 // not-caught: deleted
	}
	return price
}
`
	id := judged(t, before).WithFindings().Findings[0].ID
	for name, after := range map[string]string{
		"moved":      strings.Replace(before, "func Total", "func Other() int { return 1 }\n\nfunc Total", 1),
		"lead gone":  strings.Replace(before, "// not-infected: <=", "", 1),
		"other gone": strings.Replace(before, "// not-caught: deleted", "", 1),
	} {
		if findings := judged(t, after).WithFindings().Findings; len(findings) != 1 || findings[0].ID != id {
			t.Errorf("%s: got %+v, want only %s", name, findings, id)
		}
	}
	missing := judged(t, before)
	missing.Remove("cart/cart.go")
	reporttest.Equal(t, missing.WithFindings().Findings[0].ID, id)
}

func TestColdLinesAloneDoNotMakeAFunctionUncalled(t *testing.T) {
	run := judged(t, "package cart\n\nfunc F(n int) int {\n\tif n > 0 {\n\t\treturn n + 1 // cold\n\t}\n\treturn 0\n}\n")
	run.Mutants = slices.DeleteFunc(run.Mutants, func(m result.Mutant) bool { return m.Line != 5 })
	reporttest.Equal(t, run.WithFindings().Findings[0].Message, "No test calls `F` where `n > 0`. Add that case, and check that it returns `n + 1`.")
}

func TestShortFindingsRankAboveLongAndMixedOnes(t *testing.T) {
	function := func(name string, branches, skips int) string {
		var src strings.Builder
		fmt.Fprintf(&src, "func %s(n int) int {\n", name)
		for i := range branches {
			fmt.Fprintf(&src, "\tif n == %d { // not-infected: becomes false\n\t\treturn 99 // cold\n\t}\n", i)
		}
		for i := range skips {
			fmt.Fprintf(&src, "\tif n > %d { // not-infected: becomes true\n\t\tn *= 2\n\t}\n", 50+i)
		}
		return src.String() + "\treturn n\n}\n"
	}
	var order []string
	for _, f := range judged(t, "package cart\n"+function("Long", 27, 0)+function("Mixed", 2, 4)+function("Short", 2, 0)).WithFindings().Findings {
		order = append(order, f.Function)
	}
	reporttest.Equal(t, strings.Join(order, " "), "Short Mixed Long")
}

func TestClosestTest(t *testing.T) {
	run := judged(t, `package cart

func Price(n int) int { return half(n) }

func half(n int) int { return n / 2 } // not-caught: 2 becomes 3

func Refund() int { return 7 } // cold
`)
	run.Write("cart/cart_test.go", "package cart\n\nfunc ExamplePrice() { Price(1) }\n\nfunc TestTotal() {}\n\nfunc TestCheap() { Price(1) }\n")
	for i, m := range run.Mutants {
		if m.Status == result.Survived {
			run.Mutants[i].Tests = []string{m.Package + ".ExamplePrice", m.Package + ".TestTotal", m.Package + ".TestCheap", m.Package + ".TestMain"}
		}
	}
	var homes []string
	for _, f := range run.WithFindings().Findings {
		homes = append(homes, f.Function+": "+finding.Home(&f, run.Tree(), func(file *source.File) string { return file.RepoPath }))
	}
	reporttest.Equal(t, strings.Join(homes, "\n"), "Refund: Add it beside TestTotal (shop/cart/cart_test.go:5).\nhalf: Extend TestCheap (shop/cart/cart_test.go:7).")
}

func TestFigures(t *testing.T) {
	reporttest.Equal(t, fmt.Sprintln(finding.Percent(nil), finding.Percent(new(99.99)), finding.Percent(new(100*29.0/50)), finding.Percent(new(100.0))), "n/a 99.9% 58.0% 100.0%\n")
	reporttest.Equal(t, fmt.Sprintln(humanize.Count(1, "test"), humanize.Count(999, "test"), humanize.Count(1234567, "test")), "1 test 999 tests 1,234,567 tests\n")
}

func TestTestsAreNamedAsBrieflyAsIsClear(t *testing.T) {
	m := &result.Mutant{Module: "example.com/shop", Package: "example.com/shop/cart"}
	m.Tests = []string{"example.com/shop/cart.TestA", "example.com/shop/web/api.TestB", "example.com/shop.TestC", "example.com/shopping.TestD"}
	reporttest.Equal(t, finding.Tests(m), "TestA, web/api.TestB, example.com/shop.TestC, example.com/shopping.TestD")
}
