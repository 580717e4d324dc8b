package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
)

// A function is one that a checkout's root package declares.
type function struct {
	*ast.FuncDecl
	path, text string
}

func (f function) isTest() bool {
	return strings.HasSuffix(f.path, "_test.go") && strings.HasPrefix(f.Name.Name, "Test") && f.Name.Name != "TestMain"
}

func functionsIn(dir string) (functions []function, err error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go")) // The pattern is well formed.
	for _, path := range paths {
		text, readErr := os.ReadFile(path)
		positions := token.NewFileSet()
		tree, parseErr := parser.ParseFile(positions, path, text, parser.SkipObjectResolution)
		if err := cmp.Or(readErr, parseErr); err != nil {
			return nil, err
		}
		for _, decl := range tree.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				functions = append(functions, function{fn, path, string(text[positions.Position(fn.Pos()).Offset:positions.Position(fn.End()).Offset])})
			}
		}
	}
	return functions, nil
}

// spread returns up to n items that are evenly spaced over a list.
func spread[T any](items []T, n int) (chosen []T) {
	for i := range min(n, len(items)) {
		chosen = append(chosen, items[(2*i+1)*len(items)/(2*min(n, len(items)))])
	}
	return chosen
}

func replaceIn(path, old, replacement string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o666)
}

// loop measures the edit loop: how long a run takes after a test is added or one function is edited, and how many verdicts it
// reuses.
func (b *bench) loop() error { return b.onEachCheckout(b.loopOn) }

func (b *bench) onEachCheckout(measure func(dir string) error) error {
	for _, checkout := range b.corpus.checkouts {
		fmt.Println(filepath.Base(checkout))
		dir, err := b.copyOfCheckout(checkout)
		if err == nil {
			err = measure(dir)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// loopOn measures the edit loop in one copy of a checkout. To have realistic tests to add, it hides some existing ones from the
// first run by renaming them, and then brings them back one at a time.
func (b *bench) loopOn(dir string) error {
	const addedTests = 9
	functions, err := functionsIn(dir)
	tests := spread(slices.DeleteFunc(slices.Clone(functions), func(f function) bool { return !f.isTest() }), addedTests)
	for _, test := range tests {
		err = cmp.Or(err, replaceIn(test.path, "func "+test.Name.Name+"(", "func hidden"+test.Name.Name+"("))
	}
	_, _, runErr := b.judge(dir)
	_, testErr := b.time(dir, "go", "test", ".")
	if err := cmp.Or(err, runErr, testErr); err != nil {
		return err
	}
	var ratios, shares, walls []float64
	for _, test := range tests {
		editErr := replaceIn(test.path, "func hidden"+test.Name.Name+"(", "func "+test.Name.Name+"(")
		goTest, testErr := b.time(dir, "go", "test", ".")
		wall, rep, runErr := b.judge(dir)
		if err := cmp.Or(editErr, testErr, runErr); err != nil {
			return err
		}
		fmt.Printf("  adding %s: %.2f s, %.1f times go test's %.2f s; %s\n", test.Name.Name, wall, wall/goTest, goTest, describeReuse(rep))
		ratios = append(ratios, wall/goTest)
	}
	var last *result.Report
	for _, leaf := range spread(leavesOf(functions), b.corpus.sample) {
		head, body, _ := strings.Cut(leaf.text, "{\n")
		editErr := replaceIn(leaf.path, leaf.text, head+"{\n\t_ = struct{}{}\n"+body)
		var wall float64
		if wall, last, err = b.judge(dir); cmp.Or(editErr, err) != nil {
			return cmp.Or(editErr, err)
		}
		fmt.Printf("  editing %s: %.2f s; %s\n", leaf.Name.Name, wall, describeReuse(last))
		shares, walls = append(shares, percentReused(last)), append(walls, wall)
	}
	if len(ratios) > 0 && len(shares) > 0 {
		fmt.Printf("  medians: %.1f times go test for a test; %.2f s and %.1f%% reused for an edit\n", median(ratios), median(walls), median(shares))
		fmt.Printf("  %d of %d edits left 90%% standing\n", len(slices.DeleteFunc(slices.Clone(shares), func(share float64) bool { return share < 90 })), len(shares))
	}
	_, fresh, err := b.judge(dir, "--fresh")
	if err == nil && last != nil {
		fmt.Printf("  after all edits, %d verdicts differ from those of --fresh\n", countDifferences(last, fresh))
	}
	return err
}

// percentReused returns the share of verdicts that were reused. It leaves out the mutants that are ignored or proved equivalent,
// since those are never stored.
func percentReused(rep *result.Report) float64 {
	return 100 * float64(rep.Summary.Reused) / float64(rep.Summary.Scored())
}

func describeReuse(rep *result.Report) string {
	return fmt.Sprintf("%.1f%% of %d reused", percentReused(rep), rep.Summary.Scored())
}

// leavesOf returns the functions that seem to call no other function of their package. It leaves out those in test files, init
// functions, and those on a single line.
func leavesOf(functions []function) []function {
	isDeclared := map[string]bool{}
	for _, f := range functions {
		isDeclared[f.Name.Name] = !strings.HasSuffix(f.path, "_test.go") || isDeclared[f.Name.Name]
	}
	return slices.DeleteFunc(slices.Clone(functions), func(f function) bool {
		for node := range ast.Preorder(f.Body) {
			if name, ok := node.(*ast.Ident); ok && isDeclared[name.Name] && strings.Contains(f.text[strings.IndexByte(f.text, '{'):], name.Name+"(") {
				return true
			}
		}
		return strings.HasSuffix(f.path, "_test.go") || f.Name.Name == "init" || !strings.Contains(f.text, "{\n")
	})
}

// countDifferences prints the mutants that only one of two reports has as detected, or as not covered.
func countDifferences(a, b *result.Report) (n int) {
	others := b.MutantsByID()
	for _, m := range a.Mutants {
		if other := others[m.ID]; m.Status.Detected() != other.Status.Detected() || m.Status.Undetected() && m.Status != other.Status {
			fmt.Printf("  %s:%d: %s is %s, and then %s\n", m.File, m.Line, m.ID, m.Label(), other.Label())
			n++
		}
	}
	return n
}
