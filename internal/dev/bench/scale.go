package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/report"
)

// scale runs gomut on generated modules of 10 and 100 packages, and again with nothing changed.
func (b *bench) scale() error {
	fmt.Println("| Packages | Mutants | Wall | gomut's peak memory | Again | Builds again |\n|---|---|---|---|---|---|")
	for _, packages := range []int{10, 100} {
		dir := filepath.Join(b.dir, fmt.Sprint("scale", packages))
		err1 := generate(dir, packages)
		wall, peak, _, err2 := b.judgeWithPeak(dir)
		rep, err3 := report.ReadFile(dir + ".json")
		again, peakAgain, progress, err4 := b.judgeWithPeak(dir)
		if err := cmp.Or(err1, err2, err3, err4); err != nil {
			return err
		}
		fmt.Printf("| %d | %d | %.0f s | %d MB | %.1f s | %t |\n", packages, rep.Summary.Total, wall, max(peak, peakAgain)/1000, again, strings.Contains(progress, "build"))
	}
	return nil
}

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// judgeWithPeak runs gomut, and returns its time, its peak memory in kB and what it printed to standard error. It reads the
// peak from /proc, which only Linux has, because rusage would include the compilers that gomut starts.
func (b *bench) judgeWithPeak(dir string) (seconds float64, peak int, progress string, err error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(b.ctx, b.gomut, runArgs(dir)...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, 0, "", err
	}
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		match := peakLine.FindSubmatch(status)
		if match == nil { // it has exited
			break
		}
		peak, _ = strconv.Atoi(string(match[1]))
		time.Sleep(50 * time.Millisecond)
	}
	if err := cmd.Wait(); err != nil {
		return 0, 0, "", fmt.Errorf("%w\n%s", err, &stderr)
	}
	return time.Since(began).Seconds(), peak, stderr.String(), nil
}

// generate writes a module whose packages have about 1,000 mutants each. Tests call one function in four.
func generate(dir string, packages int) error {
	const function = `
func F%d(a, b int) int {
	total := a*%[1]d + b
	if a < b && total != 7 {
		total -= a
	}
	return total
}
`
	files := map[string]string{"go.mod": "module example.com/scale\n\ngo 1.26\n"}
	for p := range packages {
		var code, test strings.Builder
		fmt.Fprintf(&code, "package p%d\n", p)
		fmt.Fprintf(&test, "package p%d\n\nimport \"testing\"\n", p)
		for f := 2; f < 65; f++ {
			fmt.Fprintf(&code, function, f)
			if f%4 == 0 {
				fmt.Fprintf(&test, "\nfunc TestF%d(t *testing.T) {\n\tif F%[1]d(3, 5) != %d {\n\t\tt.Error(\"wrong\")\n\t}\n}\n", f, 3*f+2)
			}
		}
		files[fmt.Sprintf("p%d/p.go", p)], files[fmt.Sprintf("p%d/p_test.go", p)] = code.String(), test.String()
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			return err
		}
	}
	return nil
}
