package pattern

import (
	"os/exec"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for pattern, paths := range map[string]struct{ matched, unmatched string }{
		"net":         {"net", "net/http ne netx"},
		"net/...":     {"net net/http net/http/pprof", "netx x/net"},
		"net...":      {"net netx net/http", "x/net"},
		"...":         {"a a/b", ""},
		"a.b/.../c+d": {"a.b/x/c+d a.b/x/y/c+d", "axb/x/c+d a.b/x/ccd a.b/x/c+d/e a.b/c+d"},
	} {
		for path := range strings.FieldsSeq(paths.matched) {
			if !Match(pattern, path) {
				t.Errorf("%s does not match %s", pattern, path)
			}
		}
		for path := range strings.FieldsSeq(paths.unmatched) {
			if Match(pattern, path) {
				t.Errorf("%s matches %s", pattern, path)
			}
		}
	}
}

func TestIsRuntime(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", "runtime").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(deps) + " runtime/cgo runtime/race runtime/asan runtime/msan") {
		if !IsRuntime(path) {
			t.Errorf("%s is part of this toolchain's runtime", path)
		}
	}
	for _, path := range []string{"runtime/debug", "math", "sync", "internal/poll", "example.com/runtime"} {
		if IsRuntime(path) {
			t.Errorf("%s is no part of the runtime", path)
		}
	}
}
