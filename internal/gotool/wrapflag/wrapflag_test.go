package wrapflag

import (
	"encoding/base64"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
)

func TestFlagRoundTrip(t *testing.T) {
	for _, m := range []Instruction{{}, {Build: "b", Operators: "all,-loop"}, {Build: "b", PatchFrom: `C:\my "code"\é.go`, PatchTo: "/tmp/it's=patched.go"}} {
		flag := m.Flag()
		if got, ok := Parse(flag); !ok || got != m {
			t.Errorf("%+v comes back as %+v, %v", m, got, ok)
		}
		if !strings.HasPrefix(flag, "-gomut=") || strings.ContainsAny(flag[len("-gomut="):], " '\"\\=\n") {
			t.Errorf("%s needs quoting", flag)
		}
	}
}

func TestParseRefusesOtherFlags(t *testing.T) {
	valid := Instruction{Build: "b"}.Flag()
	threeFields := "-gomut=" + base64.RawURLEncoding.EncodeToString([]byte("a\x00b\x00c"))
	for _, flag := range []string{"-N", "-gomut=", strings.TrimPrefix(valid, "-gomut="), valid + "AA!", threeFields} {
		if m, ok := Parse(flag); ok {
			t.Errorf("%s is read as %+v", flag, m)
		}
	}
}

func TestThisBuildHashesTheExecutable(t *testing.T) {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := strconv.FormatUint(xxhash.Sum64(binary), 36)
	if got, err := ThisBuild(); got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
