package compare

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/bytesize"
)

func planOf(t *testing.T, dir, text string) (manifest, error) {
	t.Helper()
	writeFile(t, dir, "m.toml", text)
	return Options{Dir: dir, Manifest: "m.toml", Gomut: "self"}.plan()
}

func TestManifestReadsTheSameFromAnyEditor(t *testing.T) {
	const text = `mode = "diagnostic"
workers = 2
[[subject]]
dir = "shop"
target = ["./a", "./b"]
[[tool]]
name = "quick"
kind = "gomut"
args = ["--quick"]
[[tool]]
name = "gremlins"
executable = "bin/gremlins"
timeout = "20m"
memory = "1.5 GiB"
target = "./a"
`
	dir := t.TempDir()
	want := manifest{
		Mode: checkedMode{ModeDiagnostic}, Workers: 2,
		Subjects: []Subject{{Name: "shop", Dir: filepath.Join(dir, "shop"), Target: Target{"./a", "./b"}}},
		Tools: []Tool{
			{Name: "quick", Kind: "gomut", Executable: "self", Args: []string{"--quick"}},
			{Name: "gremlins", Executable: filepath.Join(dir, "bin", "gremlins"), Timeout: Duration{20 * time.Minute}, Memory: Size{bytesize.Size{Bytes: 3 << 29}}, Target: Target{"./a"}},
		},
	}
	for _, variant := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		if got, err := planOf(t, dir, variant); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v\nwant %+v", got, err, want)
		}
	}
}

func TestManifestMistakes(t *testing.T) {
	const gomu = "[[subject]]\n[[tool]]\nname = 'gomu'\n"
	for text, want := range map[string]string{
		"\nwokers = 2":                  `m.toml:2: unknown key "wokers"; a manifest takes mode, workers`,
		gomu + "time = '1m'":            `m.toml:4: unknown key "tool.time"; a [[tool]] takes`,
		"workers =\u00a02":              "m.toml:1: the format does not allow U+00A0",
		"\nworkers = 'two'":             "m.toml:2: workers must be a whole number",
		"\nmode = true":                 `m.toml:2: unknown mode "true"`,
		gomu + "timeout = 00:10:00":     `m.toml:4: `,
		gomu + "memory = 1.5":           `m.toml:4: "1.5" is not a memory limit`,
		gomu + "kind = 3":               "m.toml:4: tool.kind must be a string",
		"\nmode = 'fair'":               `m.toml:2: unknown mode "fair"`,
		"[[subject]\n":                  "m.toml:1: ",
		"[[subject]]\ntarget = 3":       "m.toml:2: ",
		gomu + "args = '--x'":           "m.toml:4: tool.args must be a list",
		gomu + "timeout = 'soon'":       `m.toml:4: "soon" is not a time limit`,
		gomu + "timeout = 600":          `m.toml:4: "600" is not a time limit`,
		gomu + "memory = 4096":          `m.toml:4: "4096" is not a memory limit`,
		gomu + "memory = '1,5GiB'":      `m.toml:4: "1,5GiB" is not a memory limit`,
		"":                              "lists no subject",
		"[[subject]]\n[[subject]]":      "two subjects are named",
		gomu + "[[tool]]\nname='gomu'":  `two tools are named "gomu"`,
		gomu + "[[tool]]":               "number 2 has no name",
		gomu + "kind = 'pit'":           `"pit" is not a known kind`,
		gomu + "target = '.'":           "which mode manifest forbids",
		gomu + "args = ['--workers=9']": "set workers once",
		gomu + "report = '../r.json'":   "is outside the copy",
		gomu + "kind = 'stryker'":       "needs an executable",
	} {
		_, err := planOf(t, t.TempDir(), text)
		if fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want a usage error with %s", text, err, want)
		}
	}
}
