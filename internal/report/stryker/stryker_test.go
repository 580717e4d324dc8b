package stryker

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
)

func decode(t *testing.T, run *reporttest.Run) (r report) {
	t.Helper()
	if err := json.Unmarshal([]byte(run.Render(Write)), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func withoutSource(t *testing.T) *reporttest.Run {
	run := reporttest.Shop(t)
	run.Remove("cart/total.go")
	return run
}

func TestSchema(t *testing.T) {
	for _, run := range []*reporttest.Run{reporttest.Shop(t), reporttest.Awkward(t), reporttest.New(t), withoutSource(t)} {
		reporttest.Validate(t, "stryker.json", run.Render(Write))
	}
}

func TestStatusesAndTests(t *testing.T) {
	r := decode(t, reporttest.Shop(t))
	var statuses []string
	for _, m := range append(r.Files["shop/cart/total.go"].Mutants[:2], r.Files["shop/pay/refund.go"].Mutants[1:]...) {
		statuses = append(statuses, m.Status)
	}
	reporttest.Equal(t, strings.Join(statuses, " "), "Survived Killed NoCoverage RuntimeError Timeout Ignored Ignored CompileError")
	reporttest.Equal(t, fmt.Sprint(r.TestFiles[""].Tests), "[{example.com/shop/cart.TestTotal example.com/shop/cart.TestTotal}]")
}

func TestColumnsAreUTF16(t *testing.T) {
	f := decode(t, reporttest.Awkward(t)).Files["shop/a b,c/ü.go"]
	reporttest.Equal(t, fmt.Sprint(f.Mutants[0].Location), "{{3 16} {3 18}}")
	reporttest.Equal(t, f.Source[:9], "package p")
}

func TestMissingSourceIsMadeOfFragments(t *testing.T) {
	f := decode(t, withoutSource(t)).Files["shop/cart/total.go"]
	lines := strings.Split(f.Source, "\n")
	reporttest.Equal(t, fmt.Sprint(f.Mutants[4].Location, f.Mutants[5].Location), "{{11 1} {14 2}} {{16 1} {16 3}}")
	reporttest.Equal(t, lines[14]+" "+lines[15], "// line 16 ++")
}
