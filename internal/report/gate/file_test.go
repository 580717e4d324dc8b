package gate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
)

func fullID(i int) string { return fmt.Sprintf("3fa9q7mb-k2x81c0dv4%d", i) }

// withIDs is report with IDs of the real form, which the file insists on.
func withIDs(letters string) *result.Report {
	r := report(letters)
	for i := range r.Mutants {
		r.Mutants[i].ID = fullID(i)
	}
	return r
}

func runOf(letters string, isWhole bool) Run {
	return Run{withIDs(letters).Mutants, func(Entry) bool { return isWhole }}
}

func parse(t *testing.T, text string) *BaselineFile {
	t.Helper()
	f, err := ParseBaselineFile(text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// fileOf returns the baseline of a run, as it is read back from its text.
func fileOf(t *testing.T, letters string) *BaselineFile {
	t.Helper()
	var f BaselineFile
	f.Update(runOf(letters, true))
	return parse(t, f.String())
}

func TestFileText(t *testing.T) {
	want := header + `

a.go F 3fa9q7mb-k2x81c0dv41 boundary: < becomes <=
a.go F 3fa9q7mb-k2x81c0dv42 boundary: < becomes <=
a.go F 3fa9q7mb-k2x81c0dv43 undecided/flaky boundary: < becomes <=
a.go F 3fa9q7mb-k2x81c0dv44 undecided/error boundary: < becomes <=
`
	f := fileOf(t, "ksnfeuit")
	if f.String() != want {
		t.Errorf("got\n%swant\n%s", f, want)
	}
	for _, letters := range []string{"tnsseuik", "kfexuuik"} {
		run := runOf(letters, true)
		run.Mutants[1].Line, run.Mutants[1].Description = 99, "other words"
		if f.Update(run); f.String() != want {
			t.Errorf("the run %s has changed the file to\n%s", letters, f)
		}
	}
}

func TestFileAsGate(t *testing.T) {
	for _, tt := range []struct {
		before, now string
		exit        int
		want        string
	}{
		{"ksn", "kns", 0, "(2 known)"},
		{"kk", "kk", 0, "(0 known)"},
		{"ks", "ss", 1, "survived (new) " + fullID(0) + "\nAdd tests that detect them, or accept them with `gomut baseline FILE`"},
		{"kksffx", "fxfsns", 0, "leaving out 3 undecided"},
		{"sne", "uee", 0, "leaving out 3 undecided"},
		{"e", "s", 1, "(was undecided)"},
		{"kk", "ke", 1, "[not-judged]"},
		{"ku", "ku", 1, "[not-judged]"},
	} {
		expect(t, Gates{Baseline: fileOf(t, tt.before).Baseline()}, withIDs(tt.now), tt.exit, tt.want)
	}
}

func TestUpdateAndPrune(t *testing.T) {
	for _, tt := range []struct {
		before, now     string
		isWhole         bool
		update, prune   Changes
		updated, pruned string // the runs whose baselines the file must then equal
	}{
		{"ssk", "kss", true, Changes{Added: 1, Detected: 1}, Changes{Detected: 1}, "kss", "ksk"},
		{"sss", "t", true, Changes{Detected: 1, Gone: 2}, Changes{Detected: 1, Gone: 2}, "", ""},
		{"sss", "k", false, Changes{Detected: 1, Unjudged: 2}, Changes{Detected: 1, Unjudged: 2}, "kss", "kss"},
		{"ssk", "ufu", true, Changes{Unjudged: 1}, Changes{Unjudged: 1}, "ss", "ss"},
		{"se", "is", true, Changes{Exempt: 1}, Changes{}, "ks", "se"},
	} {
		updated, pruned := fileOf(t, tt.before), fileOf(t, tt.before)
		if got := updated.Update(runOf(tt.now, tt.isWhole)); got != tt.update || updated.String() != fileOf(t, tt.updated).String() {
			t.Errorf("updating %s with %s gives %+v and\n%s", tt.before, tt.now, got, updated)
		}
		if got := pruned.Prune(runOf(tt.now, tt.isWhole)); got != tt.prune || pruned.String() != fileOf(t, tt.pruned).String() {
			t.Errorf("pruning %s with %s gives %+v and\n%s", tt.before, tt.now, got, pruned)
		}
	}
}

func TestUsersTextIsKept(t *testing.T) {
	f := parse(t, header+`
# Ask Ann before adding to this.

# The second.
my file.go	G	3fa9q7mb-k2x81c0dv41	undecided/error	boundary: < becomes <=
  # The first.
a.go F 3fa9q7mb-k2x81c0dv40 boundary: < becomes <=

my file.go G 3fa9q7mb-k2x81c0dv41 boundary: < becomes <= # only a hint
# The end.`)
	f.Prune(runOf("k", false))
	want := header + `
# Ask Ann before adding to this.

# The first.
# The second.
my file.go G 3fa9q7mb-k2x81c0dv41 boundary: < becomes <= # only a hint
# The end.
`
	if f.String() != want {
		t.Errorf("got\n%swant\n%s", f, want)
	}
}

func TestTextsThatAreNoBaseline(t *testing.T) {
	entry := "a.go F " + fullID(0) + " boundary: < becomes <=\n"
	for text, want := range map[string]string{
		"":                                    "is not a gomut baseline",
		"# Notes\n":                           "is not a gomut baseline",
		"Title\n=======\n":                    "is not a gomut baseline",
		header + "\n<<<<<<< HEAD\n" + entry:   "merge conflict at line 2",
		entry + "=======\n" + entry:           "merge conflict at line 2",
		entry + entry[:20]:                    `damaged at line 2: "a.go F 3fa9q7mb-k2x8"`,
		"Some notes on a mutant:\n\n" + entry: "damaged at line 1",
	} {
		if _, err := ParseBaselineFile(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
