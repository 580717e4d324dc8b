package selection

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

func nestedModules(t *testing.T) string {
	dir := t.TempDir()
	for _, module := range []string{".", "sub", "sub/deep", "cmd/tool", "testdata/m", "_old", ".cache/m", "go/pkg/mod/dep@v1.0.0"} {
		write(t, dir, module+"/go.mod", "module x\n")
		write(t, dir, module+"/p/a.go", "new\n")
	}
	write(t, dir, "onlytests/go.mod", "module x\n")
	write(t, dir, "onlytests/a_test.go", "")
	return dir
}

func TestFullRunNamesTheNestedModules(t *testing.T) {
	dir := nestedModules(t)
	for _, tt := range []struct {
		options Options
		want    string
	}{
		{Options{}, "3 nested modules (cmd/tool, sub, sub/deep)"},
		{Options{Patterns: []string{"./..."}, Exclude: []string{"sub"}}, "1 nested module (cmd/tool)"},
		{Options{Patterns: []string{"./cmd/..."}}, "1 nested module (cmd/tool)"},
		{Options{Patterns: []string{"m/cmd/..."}}, "1 nested module (cmd/tool)"},
		{Options{Patterns: []string{".", "./p/..."}}, ""},
		{Options{Include: []string{"p"}}, ""},
	} {
		got, err := selectIn(t, dir, tt.options, "", nil)
		switch {
		case err != nil:
			t.Errorf("%+v: %v", tt.options, err)
		case tt.want == "" && len(got.Notices) == 0:
		case tt.want == "" || len(got.Notices) != 1 || got.Notices[0].Code != result.CodeModuleLeftOut || !strings.Contains(got.Notices[0].Text, tt.want):
			t.Errorf("%+v: got the notices %v, want %q", tt.options, got.Notices, tt.want)
		}
	}
}

func TestChangeInANestedModuleIsRefused(t *testing.T) {
	dir := nestedModules(t)
	for _, tt := range []struct {
		changed string
		options Options
		member  string // a nested module that the workspace has
		want    result.Code
	}{
		{changed: "sub", want: result.CodeChangeLeftOut},
		{changed: "sub/deep", member: "sub", want: result.CodeChangeLeftOut},
		{changed: "sub", member: "sub"},
		{changed: "sub", options: Options{Exclude: []string{"sub"}}},
		{changed: "sub", options: Options{Patterns: []string{"./cmd/..."}}},
		{changed: "testdata/m"},
		{changed: "."},
	} {
		tt.options.DiffFile = "-"
		diff := "--- a/x\n+++ b/" + tt.changed + "/p/a.go\n@@ -1 +1 @@\n-old\n+new\n"
		s, err := New(t.Context(), tt.options, dir, strings.NewReader(diff))
		if err != nil {
			t.Fatal(err)
		}
		got, err := s.Select(nil, result.Roots{"m": dir, "member": filepath.Join(dir, tt.member)}, "")
		if fault.Code(err) != tt.want || err == nil && len(got.Notices) > 0 {
			t.Errorf("%+v: got %+v, %v", tt, got, err)
		}
	}
}
