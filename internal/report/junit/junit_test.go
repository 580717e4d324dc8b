package junit

import (
	"encoding/xml"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
)

func TestWrite(t *testing.T) {
	reporttest.Contains(t, reporttest.Shop(t).Render(Write),
		`<testsuites name="gomut" tests="13" failures="7" errors="1" skipped="3">`,
		`<testsuite name="example.com/shop/cart" tests="6" failures="5" errors="0" skipped="0">`,
		`<testcase name="&lt; becomes &lt;= in Total [m1]" classname="example.com/shop/cart" file="shop/cart/total.go" line="5">`,
		"<failure message=\"Add a case where `age` is exactly `18`, and check", `is skipped." type="survived/not-infected">Add a case where `,
		`+ if age &lt;= 18 {`, `Note: TestRetry fails at random`, `<skipped message="ignored/logging: it only changes logging">`)
}

func TestWhatIsNewComesFirst(t *testing.T) {
	run := reporttest.Shop(t)
	run.IsNew = func(m *result.Mutant) bool { return m.ID == "m8" }
	var doc document
	if err := xml.Unmarshal([]byte(run.Render(Write)), &doc); err != nil {
		t.Fatal(err)
	}
	first := doc.Suites[0].Cases[0]
	reporttest.Contains(t, first.Name+first.Failure.Message, "[m8]New since the baseline. ")
}

func TestTextSurvivesParsing(t *testing.T) {
	var doc document
	if err := xml.Unmarshal([]byte(reporttest.Awkward(t).Render(Write)), &doc); err != nil {
		t.Fatal(err)
	}
	reporttest.Contains(t, doc.Suites[0].Cases[1].Failure.Text, "</script><img src=x> ]]>", `\x1b[2J \u202e`)
}

func TestReportWithoutMutantsHasAPassingCase(t *testing.T) {
	reporttest.Contains(t, reporttest.New(t).Render(Write),
		`<testsuites name="gomut" tests="1" failures="0" errors="0" skipped="0">`, `<testcase name="no mutant was judged" classname="gomut"></testcase>`)
}
