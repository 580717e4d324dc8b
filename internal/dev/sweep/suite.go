package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/gomut/gomut/internal/wire"
)

// wholeSuite takes the place of a test's name for a failure that belongs to no test: a build error, a crash or a timeout.
const wholeSuite = "(suite)"

// An outcome is the result of a package's tests.
type outcome struct {
	passed int
	failed map[string]string // output by top-level test
}

// test runs a package's short tests with its schemata compiled in and no mutant active. It runs the tests that fail again in a
// plain build, to see whether the schemata are to blame. Failures of tests about allocation or inlining are set aside, since
// schemata do change both.
func (w wrapper) test(p *listedPackage, probe bool) (t tally) {
	switch {
	case len(p.TestGoFiles)+len(p.XTestGoFiles) == 0:
		return t
	case p.usesNetwork():
		return tally{networkSuites: 1}
	}
	flags := w.flags(p)
	if probe {
		dir, err := os.MkdirTemp("", "gomut-sweep")
		if err == nil {
			defer os.RemoveAll(dir)
			flags, err = withProbe(flags, filepath.Join(dir, "block"))
		}
		if err != nil {
			t.fault("%s: %v", p.ImportPath, err)
			return t
		}
	}
	mutated := runTests(p, flags)
	t.suites, t.tests = 1, mutated.passed
	if len(mutated.failed) == 0 {
		return t
	}
	names := slices.Sorted(maps.Keys(mutated.failed))
	flags = nil
	if !slices.Contains(names, wholeSuite) {
		flags = []string{"-run=^(" + strings.Join(names, "|") + ")$"}
	}
	plain := runTests(p, flags)
	for _, name := range names {
		output := mutated.failed[name]
		switch _, failsPlain := plain.failed[name]; {
		case failsPlain:
			t.note("%s also fails plain", name)
		case name != wholeSuite && isAboutAllocation(name+output):
			t.setAside++
			t.note("%s is set aside: %.200q", name, output)
		default:
			t.fault("%s: %s passes plain, and fails with schemata:\n%.1500s", p.ImportPath, name, output)
		}
	}
	return t
}

func isAboutAllocation(text string) bool {
	matched, _ := regexp.MatchString(`(?i)\b(m?alloc|inlin)|[a-z](Alloc|Malloc|Inlin)`, text)
	return matched
}

// withProbe adds a flag that starts the test binary as a probe does, so that every function runs its schemata and not its
// original body. It writes a [wire.Block] that asks for a probe to path, and has bash open that file as the descriptor on which
// the binary expects its shared memory.
func withProbe(flags []string, path string) ([]string, error) {
	if runtime.GOOS == "windows" {
		return nil, errors.New("the probe check needs bash")
	}
	header := make([]byte, unsafe.Sizeof(wire.Header{}))
	binary.NativeEndian.PutUint64(header, wire.Magic)
	header[unsafe.Offsetof(wire.Header{}.Probe)] = 1
	err := errors.Join(os.WriteFile(path, header, 0o600), os.Truncate(path, int64(unsafe.Sizeof(wire.Block{}))))
	return append(flags, fmt.Sprintf(`-exec=bash -c 'exec "$@" %d<>"$0"' '%s'`, wire.Descriptor, path)), err
}

func runTests(p *listedPackage, flags []string) outcome {
	out, err := goCommand([]string{"test", "-json", "-short", "-vet=off", "-count=1", "-timeout=8m"}, flags, []string{p.ImportPath}).Output()
	o := readEvents(out)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(o.failed) == 0 {
		o.failed[wholeSuite] = string(exit.Stderr)
	} else if !ok && err != nil {
		o.failed[wholeSuite] = err.Error()
	}
	return o
}

// readEvents reads the output of go test -json.
func readEvents(events []byte) outcome {
	o := outcome{failed: map[string]string{}}
	outputs, running := map[string][]byte{}, map[string]bool{}
	for line := range bytes.Lines(events) {
		var e struct{ Action, Test, Output string }
		if json.Unmarshal(line, &e) != nil {
			continue
		}
		test, _, isSubtest := strings.Cut(e.Test, "/")
		if !strings.HasPrefix(e.Output, "=== ") && !strings.Contains(e.Output, "--- PASS") {
			outputs[test] = append(outputs[test], e.Output...)
		}
		switch {
		case isSubtest:
		case e.Action == "run":
			running[test] = true
		case e.Action == "skip":
			delete(running, test)
		case e.Action == "pass" && test != "":
			delete(running, test)
			o.passed++
		case e.Action == "fail" && test != "":
			delete(running, test)
			o.failed[test] = string(outputs[test])
		case e.Action == "fail" && (len(running) > 0 || len(o.failed) == 0):
			for _, test := range slices.Sorted(maps.Keys(running)) {
				outputs[""] = append(outputs[""], outputs[test]...)
			}
			o.failed[wholeSuite] = string(outputs[""])
		}
	}
	return o
}
