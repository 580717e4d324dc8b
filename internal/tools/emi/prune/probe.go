package prune

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// probeSource is the file that defines the probe, a function that records that a statement ran by making a directory named
// after the statement's index. Unlike a cover profile, that also works in a test's child processes, after the tests, and
// however the process ends. It needs no file descriptor and no import but syscall.
const probeSource = `package %s

import gomutSyscall "syscall"

var gomutReached [%d]bool

//go:norace
//go:noinline
func gomutReach(i int32, name string) {
	if !gomutReached[i] {
		gomutSyscall.Mkdir(%q+name, 0777)
		gomutReached[i] = true
	}
}
`

// All returns the set of all statements.
func (p *Program) All() Set {
	all := make(Set, len(p.Statements))
	for i := range all {
		all[i] = i
	}
	return all
}

// Probe returns the files of the program with a call of the probe before each statement of set. When the program runs, it
// records in dir which of those statements ran; [Reached] reads that.
func (p *Program) Probe(set Set, dir string) Files {
	edits := make([]edit, len(set))
	for n, i := range set {
		s := p.Statements[i]
		edits[n] = edit{span{s.file, s.start, s.start}, fmt.Sprintf(`gomutReach(%d, "%d"); `, i, i)}
	}
	files := p.apply(edits)
	path := filepath.Join(filepath.Dir(p.in.Sources[0].Path), "gomut_probe.go")
	files[path] = fmt.Appendf(nil, probeSource, p.name, len(p.Statements), dir+string(filepath.Separator))
	return files
}

// Reached returns the statements that probes have noted in dir.
func Reached(dir string) (Set, error) {
	entries, err := os.ReadDir(dir)
	var reached Set
	for _, entry := range entries {
		if i, err := strconv.Atoi(entry.Name()); err == nil {
			reached = append(reached, i)
		}
	}
	slices.Sort(reached)
	return reached, err
}
