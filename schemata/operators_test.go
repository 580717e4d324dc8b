package schemata_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gomut/gomut/schemata"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestOperators runs each operator on testdata/operators/NAME.input, where a comment "want A; B" describes
// all the mutants of its line. NAME.golden holds their patches and schemata, which must also type-check.
func TestOperators(t *testing.T) {
	for _, op := range schemata.Operators() {
		t.Run(string(op.Name), func(t *testing.T) {
			path := "testdata/operators/" + string(op.Name)
			text, want := takeWants(readFile(t, path+".input"))
			in := input(t, string(op.Name), source("p.go", text))
			pkg, mutants := analyze(t, in)
			expect(t, list(mutants, func(m schemata.Mutant) any { return fmt.Sprint(m.Plain.Line, ": ", m.Description) }), want)

			for _, m := range mutants {
				patched := apply(text, m.Patch)
				if _, err := in.Importer.(stubImporter).check("p", source("p.go", patched)); err != nil {
					t.Errorf("the patch of %q does not compile: %v", m.Description, err)
				}
				if strings.Count(patched, "\n") != strings.Count(text, "\n") {
					t.Errorf("the patch of %q moves lines", m.Description)
				}
			}
			rewritten := rewrite(t, pkg, in)
			if op.Name != "constant" && len(rewritten.Sites) != len(mutants) {
				t.Errorf("%d of %d mutants have schemata", len(rewritten.Sites), len(mutants))
			}
			golden(t, path+".golden", list(mutants, showPatches)+"\n"+readable(rewritten.Files[0]))
		})
	}
}

// takeWants returns an input without its "want" comments, and what they ask for.
func takeWants(text string) (rest, want string) {
	comment := regexp.MustCompile(` *(?:// want (.*)|/\* want (.*) \*/)`)
	for i, line := range strings.Split(text, "\n") {
		if match := comment.FindStringSubmatch(line); match != nil {
			for description := range strings.SplitSeq(match[1]+match[2], "; ") {
				want += fmt.Sprintln(fmt.Sprint(i+1, ":"), description)
			}
		}
	}
	return comment.ReplaceAllString(text, ""), want
}

func showPatches(m schemata.Mutant) any {
	text := fmt.Sprintf("%s %s:%d:%d %#q → %#q", m.ID, m.Function, m.Patch.Line, m.Patch.Column, m.Patch.Original, m.Patch.Replacement)
	if m.Plain != m.Patch {
		text += fmt.Sprintf(", shown as %#q → %#q", m.Plain.Original, m.Plain.Replacement)
	}
	if m.DiffersWhen != "" {
		text += ", needs " + m.DiffersWhen
	}
	return text
}

// rewrite returns the package's schemata, having type-checked them.
func rewrite(t *testing.T, pkg *schemata.Package, in schemata.Input) schemata.Schemata {
	t.Helper()
	rewritten := pkg.Rewrite(livePath, nil)
	sources := append([]schemata.Source{{Path: "registry.go", Text: rewritten.Registry}}, in.Sources...)
	for i, text := range rewritten.Files {
		if text != nil {
			sources[i+1].Text = text
		}
	}
	if _, err := in.Importer.(stubImporter).check("p", sources...); err != nil {
		t.Errorf("the schemata do not compile: %v", err)
	}
	return rewritten
}

// readable takes out of schemata what would drown the rest: the copies of original bodies, and the prefix of names.
func readable(rewritten []byte) string {
	original := regexp.MustCompile(`(?s) if !_gomut_hot\[\d+\] \{ /\*line :\d+:\d+\*/(?:[^\n]*?\};|\n.*?\n(?:; return )?\}; /\*line :\d+:\d+\*/)`)
	return strings.NewReplacer("_gomut_live.", "", "_gomut_sites", "s", "_gomut_", "_", livePath, "live").Replace(original.ReplaceAllString(string(rewritten), ""))
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Error("\n" + udiff.Unified("want", "got", want, got))
	}
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, got, readFile(t, path))
}

func TestParseOperators(t *testing.T) {
	const defaults = "arithmetic assign incdec bitwise boundary negate logical operand condition unary literal return error body statement branch loop defer field"
	for text, want := range map[string]string{
		"":                   defaults,
		"default":            defaults,
		"all":                defaults + " variable argument concurrency constant",
		"-field,-defer":      strings.TrimSuffix(defaults, " defer field"),
		"all,-default":       "variable argument concurrency constant",
		"loop, assign,,loop": "assign loop",
		"boundry":            `unknown operator "boundry"; 'gomut operators' lists them`,
		"loop,-loop":         `"loop,-loop" leaves no operator; 'gomut operators' lists them`,
	} {
		names, err := schemata.ParseOperators(text)
		got := strings.Trim(fmt.Sprint(names), "[]")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestOperatorsAreDocumented(t *testing.T) {
	page := readFile(t, "../docs/operators.md")
	for _, op := range schemata.Operators() {
		if slices.Contains([]string{op.Summary, op.Before, op.After}, "") || op.Before == op.After {
			t.Errorf("%s lacks a summary or an example", op.Name)
		}
		if !strings.Contains(page, "| `"+string(op.Name)+"` |") {
			t.Errorf("docs/operators.md has no row for %s", op.Name)
		}
	}
}
