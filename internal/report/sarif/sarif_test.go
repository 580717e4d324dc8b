package sarif

import (
	"fmt"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
)

func decode(t *testing.T, run *reporttest.Run) *sarif.Run {
	t.Helper()
	log, err := sarif.FromString(run.Render(Write))
	if err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSchema(t *testing.T) {
	missing := reporttest.Shop(t)
	missing.Remove("cart/total.go")
	for _, run := range []*reporttest.Run{reporttest.Shop(t), reporttest.Awkward(t), reporttest.New(t), missing} {
		reporttest.Validate(t, "sarif.json", run.Render(Write))
	}
}

func TestResults(t *testing.T) {
	var got strings.Builder
	for _, r := range decode(t, reporttest.Shop(t)).Results {
		at := r.Locations[0].PhysicalLocation
		reporttest.Equal(t, len(r.PartialFingerprints), 1)
		fmt.Fprintln(&got, r.PartialFingerprints["gomutMutantId/v1"], *r.RuleID, r.Level, *at.ArtifactLocation.URI, *at.Region.StartLine)
	}
	reporttest.Equal(t, got.String(), `m5 survived warning shop/cart/total.go 15
m4 not-covered note shop/cart/total.go 10
m7 not-covered note shop/pay/refund.go 3
m6 survived warning shop/cart/total.go 16
m1 survived warning shop/cart/total.go 5
m3 survived warning shop/cart/total.go 8
m8 not-covered note shop/pay/refund.go 4
`)
}

func TestWhatIsNewComesFirst(t *testing.T) {
	run := reporttest.Shop(t)
	run.IsNew = func(m *result.Mutant) bool { return m.ID == "m8" }
	first := decode(t, run).Results[0]
	reporttest.Equal(t, first.PartialFingerprints["gomutMutantId/v1"], "m8")
	reporttest.Contains(t, *first.Message.Text, "New since the baseline. ")
}

func TestEscapes(t *testing.T) {
	results := decode(t, reporttest.Awkward(t)).Results
	at := results[0].Locations[0].PhysicalLocation
	reporttest.Equal(t, *at.ArtifactLocation.URI, "shop/a%20b,c/%C3%BC.go")
	reporttest.Equal(t, *at.Region.StartColumn, 16)
	reporttest.Contains(t, *results[1].Message.Text, `\[a\](b)`, "{{0}}")
}

func TestStaysWithinGitHubsLimit(t *testing.T) {
	run := reporttest.New(t)
	for i := range maxResults + 1 {
		run.Mutants = append(run.Mutants, result.Mutant{ID: fmt.Sprint(i), File: "a.go", Verdict: result.Verdict{Status: result.NotCovered}})
	}
	reporttest.Contains(t, run.Render(Write), "only the first 5,000 of 5,001 undetected mutants")
}
