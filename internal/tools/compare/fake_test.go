package compare

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

const fakeVariable = "COMPARE_TEST_FAKE"

// TestMain lets the test binary play the tools.
func TestMain(m *testing.M) {
	if os.Getenv(fakeVariable) != "" {
		os.Exit(fakeTool(os.Args[1:]))
	}
	if err := os.Setenv(fakeVariable, "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// fakeTool acts as gomut or Gremlins, or does what an argument "do=..." says.
// Like some real tools it ruins the sources, and it fails if another already has.
func fakeTool(args []string) int {
	if args[0] == "version" {
		fmt.Println("gomut v9.8.7 go1.26")
		return 0
	}
	if os.Remove("shop.go") != nil {
		return 9
	}
	after := func(flag string) string { return args[slices.Index(args, flag)+1] }
	write := func(path, text string) int {
		if os.WriteFile(path, []byte(text), 0o666) != nil {
			return 8
		}
		return 0
	}
	switch {
	case slices.Contains(args, "do=crash"):
		fmt.Println("starting\nno | luck")
		return 5
	case slices.Contains(args, "do=hang"):
		time.Sleep(time.Minute)
	case slices.Contains(args, "do=garble"):
		return write(after("-o"), "<html>")
	case slices.Contains(args, "do=stray"):
		return write(after("-o"), `{"schemaVersion":"2","files":{"shop.go":{"mutants":[{"status":"Killed"}]},
			"tax/tax.go":{"mutants":[{"status":"Survived"},{"status":"NoCoverage"}]}}}`)
	case args[0] == "run":
		return write(strings.TrimPrefix(after("--report"), "json="), `{"schema":1,"mutants":[
			{"file":"shop.go","status":"killed"},{"file":"shop.go","status":"killed"},{"file":"shop.go","status":"killed"},
			{"file":"shop.go","status":"survived"},{"file":"shop.go","status":"not-covered"},{"file":"shop.go","status":"ignored"}]}`)
	case args[0] == "unleash" && !slices.Contains(args, "./..."):
		return write(after("-o"), `{"go_module":"shop","mutants_total":1,"files":[{"file_name":"shop.go",
			"mutations":[{"status":"KILLED"},{"status":"NOT COVERED"},{"status":"NOT COVERED"}]}]}`)
	}
	return 0
}

func fake(t *testing.T) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return self
}

// shop returns a module of two packages, which holds a stale go-mutesting report.
func shop(t *testing.T) string {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(`
-- go.mod --
module example.com/shop
-- shop.go --
package shop
-- tax/tax.go --
package tax
-- report.json --
{"escaped":[{"mutator":{"originalFilePath":"shop.go"}}]}
`)))
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "my shop")
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
