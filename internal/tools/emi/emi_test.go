package emi

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/result/fault"
)

// check runs one package of testdata/subjects, and returns the report and its text.
func check(t *testing.T, pkg string, o Options) (*Report, string) {
	t.Helper()
	var err error
	if o.Dir, err = filepath.Abs(filepath.Join("testdata", "subjects")); err != nil {
		t.Fatal(err)
	}
	o.Self, o.Patterns, o.Out, o.Seed, o.Workers = executable(t), []string{"./" + pkg}, t.TempDir(), 1, 1
	o.Progress = silent{}
	report, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := report.Write(&text); err != nil {
		t.Fatal(err)
	}
	t.Log("\n" + text.String())
	return report, text.String()
}

func executable(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFaultyCompiler(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the standard library into a private cache")
	}
	cache := t.TempDir()
	for _, c := range []struct {
		name, fault string
		want        Difference
		prints      string
	}{
		{"wrong result", "price * count=>price + count", Difference{Aspect: Outcome, Test: "TestTotal"}, "got 7"},
		{"wrong output", "EUR=>USD", Difference{Aspect: Output, Test: "TestLabel"}, "12 USD"},
		{"crash", "crash", Difference{Aspect: Crash}, "internal compiler error"},
	} {
		t.Run(c.name, func(t *testing.T) {
			toolexec := "-toolexec=" + gocmd.Quote(executable(t), standIn, c.fault)
			report, text := check(t, "shop", Options{Variants: 2, ToolexecCache: cache, TestFlags: []string{toolexec}})
			if len(report.Defects) != 1 || fault.ExitCode(report.Err()) != 1 {
				t.Fatalf("%d defects and the error %v; want one, and exit status 1", len(report.Defects), report.Err())
			}
			f := report.Defects[0]
			if !f.isLike(c.want) || f.Configuration != "optimised" || !strings.Contains(text, c.prints) {
				t.Errorf("found %+v, want %+v when optimised, with %q in the report", f, c.want, c.prints)
			}
			if want := []Deletion{{"shop/shop.go", 9, trigger}}; !slices.Equal(f.Deletions, want) {
				t.Errorf("reduced to %v, want %v", f.Deletions, want)
			}
			patch, err := os.ReadFile(filepath.Join(f.Dir, patchFile))
			if err != nil || !strings.Contains(string(patch), "\n-\t\t\t"+trigger+"\n+\n") || strings.Count(string(patch), "\n-\t") != 1 {
				t.Errorf("the patch does not delete just the trigger: %v\n%s", err, patch)
			}
			if c.want.Aspect == Outcome {
				reproduce(t, f, cache, c.prints)
			}
		})
	}
}

func reproduce(t *testing.T, f Defect, cache, prints string) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Log("no sh to run the command with")
		return
	}
	// The script fills the cache, so a harmless flag keeps this fault's work from the next one.
	cmd := exec.CommandContext(t.Context(), "sh", filepath.Join(f.Dir, commandFile))
	cmd.Env = append(os.Environ(), "TOOLEXEC_CACHE="+cache, "GOFLAGS=-gcflags=-e")
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), prints) {
		t.Errorf("the command ended with %v and does not print %q:\n%s", err, prints, out)
	}
}

// The subjects count their runs in a file, to behave in one way while gomut learns and in another later.
func TestNoFalseAlarm(t *testing.T) {
	for pkg, want := range map[string]string{
		"seldom":   "Set aside: 2 differences where a deleted statement runs now and then.",
		"unsteady": "Set aside: 1 difference that did not repeat",
	} {
		t.Run(pkg, func(t *testing.T) {
			dir := t.TempDir()
			report, text := check(t, pkg, Options{Variants: 1, AllowWrite: []string{dir}, TestFlags: []string{"-runs=" + filepath.Join(dir, "runs")}})
			if report.Err() != nil || report.Total().Built != 1 || !strings.Contains(text, want) {
				t.Errorf("got %v; want one variant, no defect and %q", report.Err(), want)
			}
		})
	}
}

func TestStatementThatOnlyAChildRunsIsLive(t *testing.T) {
	if _, text := check(t, "child", Options{Variants: 1}); !strings.Contains(text, "Nothing to delete: the tests run every statement.") {
		t.Error("the report does not say that there is nothing to delete")
	}
}

// silent is a Progress that shows nothing.
type silent struct{}

func (silent) Phase(string)  {}
func (silent) Notice(string) {}
