package subject

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func goTest(t *testing.T, dir, wantPackage string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-short")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "ok  \t"+wantPackage+"\t") || strings.Contains(string(out), "no tests to run") {
		t.Errorf("go test: %v\n%s", err, out)
	}
}

func TestStandardCopiesPassTheirTests(t *testing.T) {
	for _, importPath := range []string{"text/tabwriter", "encoding/csv", "regexp/syntax", "compress/flate"} {
		t.Run(importPath, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := Standard(t.Context(), importPath, dir); err != nil {
				t.Fatal(err)
			}
			goTest(t, dir, "example.com/"+importPath)
		})
	}
}

func TestTestsReachTheCopyAndItsFixtures(t *testing.T) {
	dir := t.TempDir()
	if err := Standard(t.Context(), "compress/flate", dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"example_test.go":                         `"example.com/compress/flate"`,
		"reader_test.go":                          `"testdata/goroot/compress/testdata/e.txt"`,
		"testdata/goroot/compress/testdata/e.txt": "2.71828",
	} {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s (%v)", name, want, err)
		}
	}
}

func TestStandardRefusesOtherPackages(t *testing.T) {
	err := Standard(t.Context(), "text/nothing", t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "text/nothing is not a package of the standard library") {
		t.Errorf("got %v", err)
	}
}

func TestInternalFolder(t *testing.T) {
	for importPath, want := range map[string]string{
		"internal/byteorder":       "internal/byteorder",
		"image/internal/imageutil": "internal/image/imageutil",
		"log/internal":             "internal/log",
	} {
		if got := internalFolder(importPath); got != want {
			t.Errorf("internalFolder(%s) = %s, want %s", importPath, got, want)
		}
	}
}

func TestDependencyIsWritableAndPassesItsTests(t *testing.T) {
	t.Parallel()
	const kong = "github.com/alecthomas/kong"
	dir := t.TempDir()
	if err := Dependency(t.Context(), ".", kong, dir); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(filepath.Join(dir, "kong.go")); err != nil || info.Mode()&0o200 == 0 {
		t.Errorf("kong.go is not writable: %v, %v", info, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "_examples")); !os.IsNotExist(err) {
		t.Errorf("_examples was copied (%v)", err)
	}
	goTest(t, dir, kong)
}

func TestDependencyMustBeRequired(t *testing.T) {
	err := Dependency(t.Context(), ".", "example.com/absent", t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "example.com/absent") {
		t.Errorf("got %v", err)
	}
}
