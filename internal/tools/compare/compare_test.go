package compare

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

func TestRunWritesRecomputedRowsAndSparesTheSubject(t *testing.T) {
	dir, temp := shop(t), t.TempDir()
	t.Setenv("TMPDIR", temp)
	writeFile(t, dir, "compare.toml", "mode = 'diagnostic'\nworkers = 3\n[[subject]]\n[[tool]]\nname = 'gomut'\n"+
		"[[tool]]\nname = 'gremlins'\nexecutable = '"+fake(t)+"'\n")
	report, err := Run(t.Context(), Options{Dir: dir, Manifest: "compare.toml", Mode: ModePackageRoot, Gomut: fake(t), OutDir: "out"})
	if err != nil {
		t.Fatal(err)
	}

	want := []Figures{
		{Total: 6, Killed: 3, Survived: 1, NotCovered: 1, Skipped: 1, Efficacy: new(75.0), MutationCoverage: new(80.0), Warnings: []result.Warning{}},
		{Total: 3, Killed: 1, NotCovered: 2, Efficacy: new(100.0), MutationCoverage: new(100.0 / 3),
			Warnings: []result.Warning{result.NotCoveredExceeds, result.PoorDenominator}},
	}
	for i, row := range report.Rows {
		if !reflect.DeepEqual(row.Figures, want[i]) {
			t.Errorf("%s: got %+v, want %+v", row.Tool, row.Figures, want[i])
		}
		if row.Status != StatusOK || row.Subject != "my shop" || row.Target != "./..." || row.ApplesToApplesKey != "package-root:." || row.Workers != 3 {
			t.Errorf("got %+v", row)
		}
	}
	if got := report.Rows[0].Version; got != "v9.8.7" {
		t.Errorf("version %q", got)
	}
	if got := report.Summaries[0]; got.Label != NotManifestEquivalent || len(got.Claims) != 1 {
		t.Errorf("got %+v", got)
	}

	var saved Report
	data, _ := os.ReadFile(filepath.Join(dir, "out", "compare.json"))
	if err := json.Unmarshal(data, &saved); err != nil || !reflect.DeepEqual(&saved, report) {
		t.Errorf("compare.json differs (%v):\n%s", err, data)
	}
	if text, _ := os.ReadFile(filepath.Join(dir, "out", "compare.md")); !strings.Contains(string(text), "| gomut | v9.8.7 | ok | . | 6 | 3 | 1 | 1 |") {
		t.Errorf("compare.md:\n%s", text)
	}
	if _, err := os.Stat(filepath.Join(dir, "shop.go")); err != nil {
		t.Errorf("a tool reached the original: %v", err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left in the temp folder: %v", left)
	}
}

func TestRunRefusesFailingTests(t *testing.T) {
	dir := shop(t)
	writeFile(t, dir, "shop.go", "package shop\n\nvar _ = missing\n")
	_, err := Run(t.Context(), Options{Dir: dir, Gomut: fake(t)})
	if fault.ExitCode(err) != 3 || !strings.Contains(err.Error(), "undefined: missing") {
		t.Errorf("got %v", err)
	}
}

func TestRunRefusesWrongUsage(t *testing.T) {
	dir := shop(t)
	for want, options := range map[string]Options{
		"not both":                        {Dir: dir, Manifest: "m.toml", Patterns: []string{"."}},
		"cannot read the manifest":        {Dir: dir, Manifest: "m.toml"},
		`unknown mode "fair"`:             {Dir: dir, Mode: "fair"},
		"workers is -1":                   {Dir: dir, Workers: -1},
		"has no package ./nowhere":        {Dir: dir, Patterns: []string{"./nowhere"}},
		"matches no package":              {Dir: dir, Patterns: []string{"./ta...z"}},
		"package fmt is not part of":      {Dir: dir, Patterns: []string{"fmt"}},
		"not a relative package pattern":  {Dir: dir, Patterns: []string{dir}},
		"is not in a Go module":           {Dir: filepath.Dir(dir)},
		"has no folder":                   {Dir: filepath.Join(dir, "gone")},
		"cannot make the report's folder": {Dir: dir, OutDir: "go.mod"},
	} {
		_, err := Run(t.Context(), options)
		if fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}
