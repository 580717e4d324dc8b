package main

import (
	"bytes"
	"flag"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/report"
)

var overlaySample = flag.String("overlay.sample", "6", "how many mutants of each package to check against plain go test; 100% for all")

// TestVerdictsAreThoseOfGoTest applies patches with -overlay, and shares no other code with gomut's back ends.
func TestVerdictsAreThoseOfGoTest(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can cap the memory of a mutant that runs outside gomut")
	}
	for _, pkg := range []string{"text/tabwriter", "encoding/csv"} {
		t.Run(pkg, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			path := filepath.Join(dir, "report.json")
			run := exec.Command("gomut", "run", "--store", filepath.Join(dir, "store.db"), "--sample", *overlaySample, "--report", "json="+path, pkg)
			if out, err := run.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			rep, err := report.ReadFile(path)
			if err != nil || len(rep.Mutants) == 0 {
				t.Fatalf("no mutants: %v", err)
			}
			for _, m := range rep.Mutants {
				file := filepath.Join(build.Default.GOROOT, "src", m.File)
				source, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				out, passes := goTestWith(t, dir, pkg, file, m.Patched(source))
				if bytes.Contains(out, []byte("[build failed]")) || passes != m.Status.Undetected() || passes == m.Status.Detected() {
					t.Errorf("%s:%d: %s is %s, but go test says:\n%.2000s", m.File, m.Line, m.ID, m.Label(), out)
				}
			}
			t.Logf("%d verdicts checked", len(rep.Mutants))
		})
	}
}

func goTestWith(t *testing.T, dir, pkg, file string, text []byte) (out []byte, passes bool) {
	patched := filepath.Join(dir, "patched.go")
	if err := os.WriteFile(patched, text, 0o666); err != nil {
		t.Fatal(err)
	}
	overlay, err := gocmd.Overlay{file: patched}.Flag(dir)
	if err != nil {
		t.Fatal(err)
	}
	const capMemory = `-exec=sh -c 'ulimit -d 1000000; exec "$0" "$@"'`
	out, err = exec.Command("go", "test", overlay, capMemory, "-vet=off", "-count=1", "-timeout=5s", pkg).CombinedOutput()
	return out, err == nil
}
