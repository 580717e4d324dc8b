package report

import (
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
)

func encode(t *testing.T, rep *result.Report) string {
	t.Helper()
	var b strings.Builder
	must(t, rep.WriteJSON(&b))
	return b.String()
}

func read(t *testing.T, content string) (*result.Report, error) {
	run := reporttest.New(t)
	run.Write("r.json", content)
	return ReadFile(filepath.Join(run.Dir, "r.json"))
}

func TestJSONReadsBack(t *testing.T) {
	for _, run := range []*reporttest.Run{reporttest.Shop(t), reporttest.Awkward(t), reporttest.New(t)} {
		text := encode(t, run.Report)
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		must(t, err)
		for _, content := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
			got, err := read(t, content)
			must(t, err)
			if !reflect.DeepEqual(got, run.Report) {
				t.Errorf("got %+v\nwant %+v", got, run.Report)
			}
		}
	}
}

func TestPatchStandsInForAMissingPlainForm(t *testing.T) {
	rep, err := read(t, `{"schema":1,"summary":{},"mutants":[{"id":"a","status":"killed","line":2,"start":8,"end":9,"original":"<","replacement":"<="}]}`)
	must(t, err)
	reporttest.Equal(t, rep.Mutants[0].Plain, result.Edit{Start: 8, End: 9, Line: 2, EndLine: 2, Text: "<="})
}

func TestJSONLayout(t *testing.T) {
	reporttest.Equal(t, encode(t, &result.Report{Schema: 1}), "{\"schema\":1,\"mutants\":[\n]}\n")
	reporttest.Contains(t, encode(t, reporttest.Shop(t).Report), `"original":"<","replacement":"<="`, "},\n{\"id\":\"m2\",")
}

func TestReadFileSaysWhatIsWrong(t *testing.T) {
	for content, want := range map[string]string{
		"\n":                                 "is empty",
		"{\x00}\x00":                         "is in UTF-16",
		`{"schema":1,"mutants":[{"id":`:      "is cut short",
		"{}\nScore 50%":                      "is not a gomut JSON report (line 2: ",
		`[1]`:                                "is JSON, but not a gomut report",
		`{"schemaVersion":"2","files":{}}`:   "is JSON, but not a gomut report",
		`{"mutants":{"a":1},"schema":2}`:     "has schema 2, and this gomut reads up to 1; upgrade gomut",
		`{"schema":1,"mutants":[{"id":7}]}`:  "is a damaged gomut report",
		`{"schema":1,"mutants":[{"id":""}]}`: "is a list of mutants without verdicts",
		`{"schema":"1","mutants":[]}`:        "is a damaged gomut report (json: cannot unmarshal string",
		`{"schema":1,"summary":{},"mutants":[{"id":"a","status":"Survived"}]}`: `is a damaged gomut report (mutant a has the unknown status "Survived")`,
		`{"schema":1,"summary":{},"mutants":[{"id":"a"}]}`:                     "is a damaged gomut report (mutant number 1 lacks",
	} {
		_, err := read(t, content)
		reporttest.Contains(t, fmt.Sprint(err), "r.json "+want)
	}
}

func BenchmarkWriteJSON(b *testing.B) {
	run := reporttest.Large(b, 400, 50) // 100,000 mutants
	b.ReportAllocs()
	for b.Loop() {
		if err := run.WriteJSON(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
