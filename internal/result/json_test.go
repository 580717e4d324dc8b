package result

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestNoticesStayStringsInJSON(t *testing.T) {
	got, err := json.Marshal(&Report{Schema: 1, Notices: []Notice{{CodeFlakyTest, "TestX fails at random"}}})
	want := `{"schema":1,"notices":["TestX fails at random"],"notice_codes":["flaky-test"],"mutants":[]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestReportsWithAndWithoutCodesAreRead(t *testing.T) {
	for text, want := range map[string][]Notice{
		`{"notices":["a","b"],"notice_codes":["serial","long-run"]}`: {{CodeSerial, "a"}, {CodeLongRun, "b"}},
		`{"notices":["b"],"notice_codes":["serial","long-run"]}`:     {{"", "b"}},
		`{"notices":["a"]}`: {{"", "a"}},
	} {
		var r Report
		if err := json.Unmarshal([]byte(text), &r); err != nil || !slices.Equal(r.Notices, want) {
			t.Errorf("%s has the notices %v, %v; want %v", text, r.Notices, err, want)
		}
	}
}

func TestStoredNoticesWithAndWithoutCodesAreRead(t *testing.T) {
	var got []Notice
	err := json.Unmarshal([]byte(`["old", {"code":"serial","message":"new"}]`), &got)
	if want := []Notice{{"", "old"}, {CodeSerial, "new"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
