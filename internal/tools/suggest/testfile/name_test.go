package testfile

import "testing"

func TestANameIsSafeForASubtest(t *testing.T) {
	for text, want := range map[string]string{"*/5": "*/5", `"a\b"`: `"a\b"`, "tab\there\x00": "tab here", "couldn't (é)": "couldn't ( )", ">=1.2, <2": ">=1.2, <2"} {
		if got := sanitize(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestANameSaysWhatHolds(t *testing.T) {
	for differsWhen, want := range map[string]string{
		"age == 65": "age == 65", "ctx == nil true": "ctx == nil", "len(name) > 12 false": "len(name) <= 12", "a && b == 0 false": "",
	} {
		if got := asCondition(differsWhen); got != want {
			t.Errorf("%q became %q, want %q", differsWhen, got, want)
		}
	}
}
