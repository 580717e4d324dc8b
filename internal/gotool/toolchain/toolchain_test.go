package toolchain

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	const readable = "<nil>"
	for _, test := range []struct{ goVersion, builtWith, want string }{
		{"go1.26.8", "go1.26.0", readable},
		{"go1.26.0", "go1.27.3", readable},
		{"go1.27rc1", "go1.27.3 X:jsonv2", readable},
		{"devel go1.99-abcdef", "go1.26.0", readable},
		{"go1.99.0", "devel go1.26-abcdef", readable},
		{"go1.25.9", "go1.26.0", "needs go1.26 or later, and the go command is go1.25.9"},
		{"go1.27.3", "go1.26.8 X:jsonv2", "GOTOOLCHAIN=go1.27.3 go install "},
		{"go1.27.3", "go1.26.8", "built with go1.26.8 and cannot read code compiled by go1.27.3"},
	} {
		if got := fmt.Sprint(check(test.goVersion, test.builtWith)); !strings.Contains(got, test.want) {
			t.Errorf("%s with %s: got %s, want %s", test.goVersion, test.builtWith, got, test.want)
		}
	}
}

func TestCheckReadable(t *testing.T) {
	if err := CheckReadable(runtime.Version()); err != nil {
		t.Error(err)
	}
	if language(runtime.Version()) != "" && CheckReadable("go1.999.0") == nil {
		t.Error("a newer version is accepted")
	}
}
