package proof

import (
	"go/importer"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/schemata"
)

// mutantsOf returns a package and its mutants. Each source is a file's name followed by its text.
func mutantsOf(t *testing.T, sources ...string) (schemata.Input, []*result.Mutant) {
	t.Helper()
	in := schemata.Input{ImportPath: "example.com/p", GoVersion: "go1.26", Sizes: types.SizesFor("gc", "amd64"), Importer: importer.Default()}
	for pair := range slices.Chunk(sources, 2) {
		in.Sources = append(in.Sources, schemata.Source{Path: pair[0], Text: []byte(pair[1])})
	}
	in.Operators, _ = schemata.ParseOperators("default")
	analyzed, err := schemata.Analyze(in)
	if err != nil {
		t.Fatal(err)
	}
	found, err := analyzed.Mutants(nil)
	if err != nil {
		t.Fatal(err)
	}
	var mutants []*result.Mutant
	for _, m := range found {
		mutants = append(mutants, &result.Mutant{
			ID: m.ID, File: m.File, Operator: string(m.Operator), Description: m.Description,
			Start: m.Patch.Start, End: m.Patch.End, Original: m.Patch.Original, Replacement: m.Patch.Replacement,
			Plain: result.Edit{Start: m.Plain.Start, End: m.Plain.End, Line: m.Plain.Line, Text: m.Plain.Replacement},
		})
	}
	return in, mutants
}

func find(t *testing.T, in schemata.Input, mutants []*result.Mutant) map[string]string {
	t.Helper()
	proofs, err := Find(in, mutants)
	if err != nil {
		t.Fatal(err)
	}
	return proofs
}

// TestProofs reads testdata, where a comment lists the operators of the mutants that are proved on its line.
// No other mutant may be proved, so most of each file is near misses.
func TestProofs(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.input")
	if len(names) == 0 {
		t.Fatal("no test data")
	}
	comment := regexp.MustCompile(`// proved: (.*)`)
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			in, mutants := mutantsOf(t, "p.go", string(text))
			proofs := find(t, in, mutants)
			for i, line := range strings.Split(string(text), "\n") {
				var got, want, details []string
				if match := comment.FindStringSubmatch(line); match != nil {
					want = strings.Fields(match[1])
				}
				for _, m := range mutants {
					if m.Plain.Line == i+1 && proofs[m.ID] != "" {
						got, details = append(got, m.Operator), append(details, m.Description+": "+proofs[m.ID])
					}
				}
				slices.Sort(got)
				if !slices.Equal(got, want) {
					t.Errorf("%s:%d: %s\n\tgot %q", name, i+1, strings.TrimSpace(line), details)
				}
			}
			// A run over a diff must give the verdicts of a whole one.
			for _, m := range mutants {
				if proofs[m.ID] != "" && find(t, in, []*result.Mutant{m})[m.ID] != proofs[m.ID] {
					t.Errorf("%s:%d: %s is not proved when it is the only mutant", name, m.Plain.Line, m.Description)
				}
			}
		})
	}
}

func TestSentences(t *testing.T) {
	for _, c := range []struct{ function, description, want string }{
		{"(a, b int) int { if a > b { return a }; return b }", "> becomes >=", "when a equals b, both branches give the same result"},
		{"(err error) error { if err != nil { panic(err) }; return err }", "err becomes nil", "err is always nil here"},
		{"(n uint) bool { return n >= 0 }", "n >= 0 becomes true", "n >= 0 is always true here"},
		{"(n uint) { if n >= 0 { print() } }", "n >= 0 becomes true", "n >= 0 is always true here, with or without the change"},
		{"(n int) int { n = 1; n = 2; return n }", "n = 1 is deleted", "nothing reads the value that n gets here"},
		{"(n uint) { if n < 0 { print() } }", "print() is deleted", "this code never runs, as the conditions that lead to it cannot hold"},
	} {
		in, mutants := mutantsOf(t, "p.go", "package p\nfunc F"+c.function)
		i := slices.IndexFunc(mutants, func(m *result.Mutant) bool { return m.Description == c.description })
		if got := find(t, in, mutants)[mutants[i].ID]; got != c.want {
			t.Errorf("%s, where %s: got %q, want %q", c.function, c.description, got, c.want)
		}
	}
}

func TestConstantsOfOneBuildProveNothing(t *testing.T) {
	const user = "package p\nconst limit = size\nfunc F(n uint) { if n < limit { print() } }"
	for _, c := range []struct {
		name, header string
		isProved     bool
	}{
		{"size.go", "", true},
		{"size_linux.go", "", false},
		{"size_amd64.go", "", false},
		{"size.go", "//go:build !large\n\n", false},
	} {
		in, mutants := mutantsOf(t, "p.go", user, c.name, c.header+"package p\nconst size = 0")
		if proofs := find(t, in, mutants); (len(proofs) > 0) != c.isProved {
			t.Errorf("%s with %q: got %q", c.name, c.header, proofs)
		}
	}
}
