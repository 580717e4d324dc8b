package report

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
)

func writer(run *reporttest.Run) (Writer, *strings.Builder) {
	var out strings.Builder
	return Writer{Roots: run.Roots(), Dir: run.Dir, Stdout: &out}, &out
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryFormatCopes(t *testing.T) {
	missing, shrunk := reporttest.Shop(t), reporttest.Shop(t)
	missing.Remove("cart/total.go")
	shrunk.Write("cart/total.go", "package cart")
	for name, run := range map[string]*reporttest.Run{"empty": reporttest.New(t), "awkward": reporttest.Awkward(t), "missing": missing, "shrunk": shrunk} {
		for _, format := range Formats() {
			t.Run(name+"/"+format, func(t *testing.T) {
				w, out := writer(run)
				must(t, w.Write(run.Report, targets(t, format+"=-", format+"=out/"+format)))
				file, err := os.ReadFile(filepath.Join(run.Dir, "out", format))
				must(t, err)
				reporttest.Equal(t, string(file), out.String())
				if !bytes.HasSuffix(file, []byte("\n")) || bytes.ContainsAny(file, "\x1b\r") || bytes.Contains(file, []byte("\n::error")) {
					t.Errorf("not inert, whole lines:\n%.2000q", file)
				}
			})
		}
	}
}

func TestListAndShowStayText(t *testing.T) {
	run := reporttest.Awkward(t)
	w, out := writer(run)
	must(t, w.List(run.Mutants))
	for i := range run.Mutants {
		must(t, w.Show(&run.Mutants[i]))
	}
	reporttest.Equal(t, strings.ContainsAny(out.String(), "\x1b\r\u202e\ufeff"), false)
	reporttest.Contains(t, out.String(), `\x1b[2J`, "\n  | ::error::second line\n")
}

func TestOnlyStandardOutputIsCutShort(t *testing.T) {
	run := reporttest.Large(t, 1, 30)
	w, out := writer(run)
	must(t, w.Write(run.Report, targets(t, "text", "text=all.txt")))
	reporttest.Contains(t, out.String(), "Not shown: 20 findings")
	all, err := os.ReadFile(filepath.Join(run.Dir, "all.txt"))
	must(t, err)
	reporttest.Equal(t, bytes.Count(all, []byte("f0.go:")), 30)
}

func TestMaxFindings(t *testing.T) {
	run := reporttest.Large(t, 1, 30)
	for format, marker := range map[string]string{"text": "gomut show ", "markdown": "gomut show ", "github": "::warning "} {
		count := func(limit *int) int {
			w, out := writer(run)
			w.MaxFindings = limit
			must(t, w.Write(run.Report, targets(t, format)))
			return strings.Count(out.String(), marker)
		}
		want := map[string][3]int{"text": {10, 3, 30}, "markdown": {7, 3, 30}, "github": {7, 3, 10}}[format]
		reporttest.Equal(t, [3]int{count(nil), count(new(3)), count(new(0))}, want)
	}
}

func TestOneFailingTargetSparesTheOthers(t *testing.T) {
	run := reporttest.Shop(t)
	w, out := writer(run)
	reporttest.Contains(t, fmt.Sprint(w.Write(run.Report, targets(t, "html=cart", "text"))), "writing --report html=cart: ")
	reporttest.Contains(t, out.String(), "Score 22.2%")
}

func TestGitAppliesThePatch(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH")
	}
	for _, run := range []*reporttest.Run{reporttest.Shop(t), reporttest.Awkward(t)} {
		git := func(dir, stdin string, args ...string) {
			cmd := exec.Command("git", append([]string{"-c", "core.autocrlf=false"}, args...)...)
			cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("git %s: %v\n%s\n%s", args, err, out, stdin)
			}
		}
		git(run.Repo, "", "init")
		for i := range run.Mutants {
			m := &run.Mutants[i]
			w, patch := writer(run)
			must(t, w.Patch(m))
			before := run.Tree().File(m).Content()
			git(run.Dir, patch.String(), "apply")
			reporttest.Equal(t, string(run.Tree().File(m).Content()), string(m.Patched(before)))
			git(run.Repo, patch.String(), "apply", "--reverse")
		}
	}
}

func TestNoPatchForAChangedFile(t *testing.T) {
	run := reporttest.New(t)
	m := run.Write("a.go", "a < b").Mutate("F", "boundary", "<", "<=", result.Verdict{})
	run.Write("a.go", "a > b")
	w, _ := writer(run)
	reporttest.Equal(t, fmt.Sprint(w.Patch(m)), "no patch for mutant m1: a.go has changed since the run; run gomut run again")
}
