package report

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
)

func targets(t *testing.T, flags ...string) []Target {
	t.Helper()
	list := make([]Target, len(flags))
	for i, flag := range flags {
		if err := list[i].UnmarshalText([]byte(flag)); err != nil {
			t.Fatal(err)
		}
	}
	return list
}

func TestTarget(t *testing.T) {
	for flag, want := range map[string]Target{
		"text": {Text, ""}, "json=a=b.json": {JSON, "a=b.json"}, "html": {HTML, "gomut-report.html"}, "html=-": {HTML, ""},
	} {
		reporttest.Equal(t, targets(t, flag)[0], want)
		reporttest.Equal(t, targets(t, want.String())[0], want)
	}
	for flag, want := range map[string]string{
		"xml=a": `unknown report format "xml": use FORMAT or FORMAT=PATH, where FORMAT is one of text, json, html, stryker, sarif, junit, markdown, github`,
		"json=": "has no path after the =",
	} {
		reporttest.Contains(t, fmt.Sprint(new(Target).UnmarshalText([]byte(flag))), want)
	}
}

func TestValidate(t *testing.T) {
	run := reporttest.New(t)
	run.Write("old.json", "kept")
	for _, c := range []struct {
		flags []string
		want  string
	}{
		{[]string{"text", "html", "json=old.json", "sarif=new/deep/a.sarif"}, "<nil>"},
		{[]string{"text", "json"}, "--report text and --report json both write to standard output"},
		{[]string{"json=a", "sarif=./a"}, "both write to " + filepath.Join(run.Dir, "a")},
		{[]string{"html=."}, "names a directory"},
		{[]string{"html=new/"}, "names a directory"},
		{[]string{"html=old.json/a"}, "choose another path"},
	} {
		reporttest.Contains(t, fmt.Sprint(Validate(targets(t, c.flags...), run.Dir)), c.want)
	}
	left, _ := os.ReadDir(run.Dir)
	old, _ := os.ReadFile(filepath.Join(run.Dir, "old.json"))
	reporttest.Equal(t, fmt.Sprintln(len(left), string(old)), "1 kept\n")
}
