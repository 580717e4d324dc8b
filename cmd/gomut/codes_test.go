package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/report"
)

func TestManualHasEveryCodeAndNoOther(t *testing.T) {
	find := func(pattern, file string) (codes []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(readManual(t, file), -1) {
			codes = append(codes, match[1])
		}
		return codes
	}
	defined := find(`(?m)^\tCode\w+ +Code = "(.*)"`, "internal/result/code.go")
	listed := find("(?m)^\\| `(.*?)` \\|", "docs/codes.md")
	if len(defined) == 0 {
		t.Fatal("found no code in the source")
	}
	for i, code := range defined {
		if !slices.Contains(listed, code) {
			t.Errorf("the code %s has no row in docs/codes.md", code)
		}
		if slices.Contains(defined[:i], code) {
			t.Errorf("two constants have the code %s", code)
		}
	}
	for _, code := range listed {
		if !slices.Contains(defined, code) {
			t.Errorf("the manual has the code %s, and gomut does not", code)
		}
	}
}

func TestManualHasEveryFormat(t *testing.T) {
	page := readManual(t, "docs/formats.md")
	for _, format := range report.Formats() {
		if !strings.Contains(page, "\n| `"+format+"` |") {
			t.Errorf("the format %s has no row in docs/formats.md", format)
		}
	}
}

// TestNoCodeIsALiteral finds a call that lacks its code. That compiles, because a string literal passes for a Code.
func TestNoCodeIsALiteral(t *testing.T) {
	call := regexp.MustCompile("(fault\\.(Usage|Baseline|CheckFailed)|Noticef)\\(\\s*[\"`].*")
	err := filepath.WalkDir(repo(t), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		src, err := os.ReadFile(path)
		if found := call.Find(src); found != nil {
			t.Errorf("%s: the first argument must be a constant of package result: %s", path, found)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
