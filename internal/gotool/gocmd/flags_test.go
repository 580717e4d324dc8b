package gocmd

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

func TestParseFlags(t *testing.T) {
	for _, c := range []struct {
		goflags, args string
		want          Flags
	}{
		{"", "-race --tags slow -short", Flags{Build: []string{"-race=true", "-tags=slow"}, Test: []string{"-test.short=true"}}},
		{`-mod=mod '-gcflags=all=-N -l' -deps`, "-gcflags=-m", Flags{Build: []string{"-mod=mod"}, GC: []string{"all=-N -l", "-m"}}},
		{"-run=A -p=1", "-test.run B -skip=C", Flags{Run: "B", Skip: "C", Serial: true}},
		{"-p=1", "-p 4 -count=1 -shuffle=off -json -vet off -failfast", Flags{}},
		{"", "-rapid.checks=5 -n2 7 -v -args -race x", Flags{Test: []string{"-test.v=true", "-rapid.checks=5", "-n2", "7", "-race", "x"}}},
		{"", "-timeout 3s -toolexec=x", Flags{Timeout: 3 * time.Second, Toolexec: "x"}},
	} {
		if c.want.Timeout == 0 {
			c.want.Timeout = 10 * time.Minute
		}
		if got, err := ParseFlags("/", c.goflags, strings.Fields(c.args)); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s | %s:\n got %+v, %v\nwant %+v", c.goflags, c.args, got, err, c.want)
		}
	}
}

func TestRefusedFlags(t *testing.T) {
	for args, want := range map[string]string{
		"-bench .": "benchmarks", "-fuzz=F": "fuzzing", "-count 2": "how often", "-shuffle=maybe": "off, on or a number",
		"-coverprofile=c": "overwrite", "-c": "itself", "-tags": "needs a value", "./...": "packages go before",
		"-own=1 ./...": "packages go before", "-timeout=soon": "-timeout", "-overlay=missing.json": "missing.json",
	} {
		if _, err := ParseFlags(t.TempDir(), "", strings.Fields(args)); fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a usage error with %q", args, err, want)
		}
	}
	if _, err := ParseFlags("/", "-count=2", nil); err == nil || !strings.HasPrefix(err.Error(), "GOFLAGS") {
		t.Errorf("got %v, want an error that names GOFLAGS", err)
	}
}

func TestShuffleIsAcceptedWithANotice(t *testing.T) {
	for _, c := range []struct {
		goflags, args string
		notices       int
	}{{"-json -shuffle=on", "", 1}, {"", "-json -shuffle 7", 1}, {"-shuffle=on", "-test.shuffle=on", 1}, {"-shuffle=on", "-shuffle=off", 0}} {
		f, err := ParseFlags("/", c.goflags, strings.Fields(c.args))
		if err != nil || len(f.Test) > 0 || len(f.Notices) != c.notices || c.notices > 0 && f.Notices[0].Code != result.CodeShuffleIgnored {
			t.Errorf("%s | %s: got %+v, %v", c.goflags, c.args, f, err)
		}
	}
}

func TestOverlayPathsStartAtTheWorkingDirectory(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"o.json": `{"Replace": {"a.go": "b.txt", "gone.go": ""}}`, "b.txt": "replaced"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	flags, err := ParseFlags(dir, "", []string{"-overlay", "o.json"})
	if err != nil {
		t.Fatal(err)
	}
	if text, err := flags.Overlay.ReadFile(filepath.Join(dir, "a.go")); string(text) != "replaced" {
		t.Errorf("got %q, %v", text, err)
	}
	if to, ok := flags.Overlay[filepath.Join(dir, "gone.go")]; !ok || to != "" {
		t.Errorf("a deletion became %q", to)
	}
}

func TestQuote(t *testing.T) {
	if got, want := Quote("/my dir/gomut", "it's"), `'/my dir/gomut' "it's"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
