package trial

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
)

func TestClassify(t *testing.T) {
	for _, c := range []struct {
		stoppedFor result.Reason
		failed     bool
		code       int
		output     string
		want       result.Reason
	}{
		{"", true, 1, "--- FAIL: TestA (0.00s)", result.TestFailed},
		{"", true, 1, "panic: only printed by the test", result.TestFailed},
		{"", true, 2, "--- FAIL: TestA (0.00s)\npanic: boom", result.Panic},
		{"", false, 2, "fatal error: concurrent map writes", result.Panic},
		{"", true, 2, "x\npanic: unexpected call to os.Exit(0) during test", result.Exit},
		{"", false, 2, "fatal error: all goroutines are asleep - deadlock!", result.Deadlock},
		{"", false, 2, "fatal error: runtime: out of memory", result.Memory},
		{"", false, 2, "fatal error: out of memory", result.Memory},
		{"", false, 2, "runtime: goroutine stack exceeds\nfatal error: stack overflow", result.Memory},
		{"", true, 1, "==================\nWARNING: DATA RACE", result.Race},
		{"", false, 0, "got a panic: no", result.Exit},
		{result.Steps, false, -1, "panic: x", result.Steps},
		{result.Clock, true, -1, "", result.TestFailed},
	} {
		if got := classify(c.stoppedFor, c.failed, c.code, c.output); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestExcerpt(t *testing.T) {
	const failure = "--- FAIL: TestA (0.00s)\n    wrong"
	for _, c := range [][3]string{
		{"noise\n" + failure + "\n", "", "noise\n" + failure},
		{strings.Repeat("noise\n", 200) + failure, "", failure},
		{strings.Repeat("x\n", 30), "ended", strings.Repeat("x\n", 20) + "...\n[ended]"},
		{"x" + strings.Repeat("é", 1000), "", "x" + strings.Repeat("é", 749) + "\ufffd\n..."},
		{"", "ended", "[ended]"},
	} {
		if got := excerpt(c[0], c[1]); got != c[2] {
			t.Errorf("%.40q: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestDenialNamesThePath(t *testing.T) {
	for output, want := range map[string]string{
		"x_test.go:9: open /my dir/out.txt: permission denied": "/my dir/out.txt",
		"mkdir ../cache: permission denied":                    "../cache",
		"listen unix /run/a.sock: bind: permission denied":     "/run/a.sock",
		"touch: cannot touch '/etc/x': Permission denied":      "/etc/x",
	} {
		if match := deniedMessage.FindStringSubmatch(output); match == nil || match[1] != want {
			t.Errorf("%s: got %q", output, match)
		}
	}
}

func TestBesideLeavesOutTheTree(t *testing.T) {
	temp := t.TempDir()
	at := func(name string) string { return filepath.Join(temp, name) }
	for _, dir := range []string{"a/code/sub", "a/code2", "b/c"} {
		if err := os.MkdirAll(at(dir), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.Symlink(at("a/code"), at("link")) // where links exist, this one must not open the tree
	if got, want := beside(temp, []string{at("a/code")}), []string{at("a/code2"), at("b")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
