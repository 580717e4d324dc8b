package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/gomut/gomut/internal/report/gate"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/selection"
)

type runFlags struct {
	Workers   int
	Quick     bool
	Timeout   time.Duration
	Exclude   []string `sep:"none"`
	Operators string   `sep:","`
	Sample    selection.SampleSize
	FailUnder *gate.Percent
	Store     string   `type:"path"`
	Inputs    []string `type:"path"`
	Diff      string   `xor:"diff"`
	DiffFile  string   `xor:"diff" type:"path"`
	Progress  string   `enum:"auto,plain" default:"auto"`
	Limit     int
}

type grammar struct {
	Dir   kong.ChangeDirFlag `short:"C"`
	Patch bool               `config:"-"`
	Run   runFlags           `cmd:""`
	Emi   struct {
		Variants int
		Limit    time.Duration
	} `cmd:""`

	start string
	file  *File
}

func (g *grammar) BeforeResolve(ctx *kong.Context) (err error) {
	if g.file, err = Load(g.start, ""); err != nil {
		return err
	}
	resolver, err := g.file.Resolver(ctx.Model)
	if err != nil {
		return err
	}
	ctx.AddResolver(resolver)
	return nil
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// parse reads args in a subdirectory of the module at root, whose gomut.toml holds text.
func parse(t *testing.T, root, text string, args ...string) (*grammar, error) {
	t.Helper()
	write(t, filepath.Join(root, "go.mod"), "")
	write(t, filepath.Join(root, fileName), text)
	g := &grammar{start: filepath.Join(root, "sub")}
	_, err := kong.Must(g).Parse(args)
	return g, err
}

const everyKind = `# Settings for the whole team.
workers = 3
quick = true
timeout = "90s"
exclude = [
  "**/*.{pb,gen}.go",
  "tools/**",
]
operators = ["default", "-literal"]
sample = 100
fail-under = 80.5
store = "cache/gomut.db"
inputs = ["a", "-"]
diff = "origin/main"
progress = "plain"
variants = 7
test-flags = ["-race", "-tags=a b"]
`

func TestFileSetsFlags(t *testing.T) {
	root := t.TempDir()
	want := runFlags{
		Workers: 3, Quick: true, Timeout: 90 * time.Second, Exclude: []string{"**/*.{pb,gen}.go", "tools/**"},
		Operators: "default,-literal", Sample: selection.SampleSize{Count: 100}, FailUnder: new(gate.Percent(80.5)),
		Store: filepath.Join(root, "cache", "gomut.db"), Inputs: []string{filepath.Join(root, "a"), "-"},
		Diff: "origin/main", Progress: "plain",
	}
	for _, text := range []string{everyKind, "\ufeff" + strings.ReplaceAll(everyKind, "\n", "\r\n")} {
		g, err := parse(t, root, text, "run")
		if err != nil || !reflect.DeepEqual(g.Run, want) {
			t.Fatalf("got %+v, %v\nwant %+v", g.Run, err, want)
		}
		if !slices.Equal(g.file.TestFlags, []string{"-race", "-tags=a b"}) {
			t.Errorf("test flags are %q", g.file.TestFlags)
		}
	}
	if g, err := parse(t, root, everyKind, "emi"); err != nil || g.Emi.Variants != 7 {
		t.Errorf("got %+v, %v", g.Emi, err)
	}
}

func TestCommandLineWins(t *testing.T) {
	g, err := parse(t, t.TempDir(), everyKind, "run", "--workers=0", "--quick=false", "--exclude=x", "--exclude=y", "--diff-file=-")
	if r := g.Run; err != nil || r.Workers != 0 || r.Quick || !slices.Equal(r.Exclude, []string{"x", "y"}) || r.Diff != "" || r.Progress != "plain" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestOneValueStandsForAList(t *testing.T) {
	g, err := parse(t, t.TempDir(), "exclude = '{a,b}.go'\noperators = '-literal'\nsample = '10%'\ninputs = []", "run")
	if r := g.Run; err != nil || !slices.Equal(r.Exclude, []string{"{a,b}.go"}) || r.Operators != "-literal" || r.Sample.Percent != 10 || len(r.Inputs) != 0 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestMistakesAreReportedByLine(t *testing.T) {
	for text, want := range map[string]string{
		"worker = 2":                 `:3: unknown key "worker"; the nearest is "workers"`,
		"fail_under = 2":             `:3: unknown key "fail_under"; the nearest is "fail-under"`,
		"testflags = []":             `:3: unknown key "testflags"; the nearest is "test-flags"`,
		"quik = true\nvariant = 1":   `:4: unknown key "variant"; the nearest is "variants"`,
		`workers = "four"`:           ":3: workers takes a number, not a string",
		"workers = [1]":              ":3: workers takes a number, not a list",
		"workers = 1.5":              ":3: workers: expected a valid 64 bit int",
		"variants = true":            ":3: variants takes a number, not a boolean",
		`quick = "yes"`:              ":3: quick takes a boolean, not a string",
		"exclude = ['a', 1]":         ":3: exclude takes a string, not a number",
		"timeout = 30":               ":3: timeout takes a string, not a number",
		"timeout = '30'":             ":3: timeout: expected duration",
		"diff = 2026-01-02":          ":3: diff takes a string, not a date or time",
		"diff = {ref = 'main'}":      ":3: diff takes a string, not a table",
		"sample = 0":                 `:3: sample: "0" is no sample size`,
		"fail-under = 101":           `:3: fail-under: "101" is no percentage`,
		"progress = 'plian'":         `:3: progress must be one of auto, plain, not "plian"; the nearest is "plain"`,
		"limit = '1s'":               ":3: limit takes a number, not a string",
		"test-flags = '-race'":       ":3: test-flags must be a list of strings",
		"test-flags = ['-p', 1]":     ":3: test-flags must be a list of strings",
		"[run]\nworkers = 2":         `:3: "run" is a table`,
		"run.workers = 2":            `:3: "run" is a table`,
		"dir = '..'":                 ":3: dir can only be given on the command line",
		"help = true":                ":3: help can only be",
		"patch = true":               ":3: patch can only be",
		"diff = main":                ":3: toml: ",
		"quick = true\nquick = true": ":4: toml: ",
	} {
		root := t.TempDir()
		_, err := parse(t, root, "# A comment.\r\n\r\n"+text, "run")
		want = filepath.Join(root, fileName) + want
		if fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want a usage error with %q", text, err, want)
		}
	}
}

func TestFind(t *testing.T) {
	for _, tt := range []struct{ name, files, gowork, want string }{
		{"nearest", "w/m/go.mod w/m/gomut.toml w/m/p/gomut.toml", "", "w/m/p/gomut.toml"},
		{"module root", "w/m/go.mod w/m/gomut.toml", "", "w/m/gomut.toml"},
		{"above the module", "w/m/go.mod w/gomut.toml", "", ""},
		{"workspace root", "w/m/go.mod w/go.work w/gomut.toml", "", "w/gomut.toml"},
		{"above the workspace", "w/m/go.mod w/go.work gomut.toml", "", ""},
		{"workspace off", "w/m/go.mod w/go.work w/gomut.toml", "off", ""},
		{"named workspace", "w/m/go.mod w/gomut.toml", "w/ci.work", "w/gomut.toml"},
		{"no module", "w/m/p/gomut.toml", "", "w/m/p/gomut.toml"},
	} {
		root := t.TempDir()
		for name := range strings.FieldsSeq(tt.files) {
			write(t, filepath.Join(root, name), "")
		}
		inRoot := func(name string) string {
			if strings.Contains(name, "/") {
				return filepath.Join(root, name)
			}
			return name
		}
		if f, err := Load(inRoot("w/m/p"), inRoot(tt.gowork)); err != nil || f.Path != inRoot(tt.want) {
			t.Errorf("%s: got %+v, %v; want %q", tt.name, f, err, tt.want)
		}
	}
}
