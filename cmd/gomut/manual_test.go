package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gomut/gomut/schemata"
)

func readManual(t *testing.T, names ...string) (text string) {
	for _, name := range names {
		page, err := os.ReadFile(filepath.Join(repo(t), name))
		if err != nil {
			t.Fatal(err)
		}
		text += string(page)
	}
	return text
}

func TestManualHasEveryCommandAndFlagAndNoOther(t *testing.T) {
	reference := readManual(t, "docs/configuration.md")
	known := map[string]bool{"--help": true, "--dir": true}
	for _, command := range newParser().Model.Children {
		page := reference
		if !strings.Contains(page, "`gomut "+command.Name) {
			t.Errorf("the command %s is missing", command.Name)
		}
		if command.Name == "compare" || command.Name == "emi" {
			page += readManual(t, "docs/"+command.Name+".md")
		}
		for _, flag := range command.Flags {
			known["--"+flag.Name] = true
			if !regexp.MustCompile(`--` + flag.Name + `[^\w-]`).MatchString(page) {
				t.Errorf("%s --%s is missing", command.Name, flag.Name)
			}
		}
	}
	for _, flag := range regexp.MustCompile(`--[a-z][a-z-]+`).FindAllString(reference, -1) {
		if !known[flag] {
			t.Errorf("the manual has %s, and gomut does not", flag)
		}
	}
}

func TestManualHasEveryOperator(t *testing.T) {
	page := readManual(t, "docs/operators.md")
	for _, op := range schemata.Operators() {
		if !strings.Contains(page, "| `"+string(op.Name)+"`") {
			t.Errorf("the operator %s has no row", op.Name)
		}
	}
}

// TestReadmeExample runs the README's command, which must print the finding that the README shows, and then suggest its test.
func TestReadmeExample(t *testing.T) {
	readme := readManual(t, "README.md")
	command := regexp.MustCompile(`(?m)^go (run \./cmd/gomut [^#\n]*)`).FindStringSubmatch(readme)
	shown := regexp.MustCompile("(?s)```text\n(.*?)```").FindStringSubmatch(readme)
	if command == nil || shown == nil {
		t.Fatal("the README has no example")
	}
	cmd := exec.Command("go", append(strings.Fields(command[1]), "--store", filepath.Join(t.TempDir(), "store.db"))...)
	cmd.Dir = repo(t)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), shown[1]) {
		t.Errorf("%v\n%s", err, out)
	}

	cmd = exec.Command("go", strings.Fields(strings.Replace(strings.Join(cmd.Args[1:], " "), " run ", " suggest ", 1))...)
	cmd.Dir = repo(t)
	test := regexp.MustCompile("(?s)```go\n(.*?)\n```").FindStringSubmatch(readme)[1]
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), strings.ReplaceAll(test, "\n", "\n+")) || !strings.Contains(string(out), "tests, to kill 12 of 12") {
		t.Errorf("%v\n%s", err, out)
	}
}
