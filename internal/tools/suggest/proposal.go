package suggest

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/tools/suggest/search"
	"github.com/gomut/gomut/internal/tools/suggest/testfile"
)

// A proposal is a set of cases written into test files. The files exist only in an overlay, not in the user's tree.
type proposal struct {
	files   []testfile.File
	builder *build.Builder // builds the package with these files
	binary  string         // the plain, unmutated test binary, set by [subject.build]
}

// propose writes the cases into copies of the package's test files.
func (s *subject) propose(cases []*search.Case) (*proposal, error) {
	existing := testfile.Existing{Texts: s.tests, Others: map[string][]byte{}}
	entries, err := os.ReadDir(s.pkg.Dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if path := filepath.Join(s.pkg.Dir, entry.Name()); strings.HasSuffix(path, "_test.go") && s.tests[path] == nil {
			existing.Others[path], _ = os.ReadFile(path) // Even a file that cannot be read must not be replaced.
		}
	}
	files, err := testfile.Write(s.Catalog, existing, cases)
	texts := map[string][]byte{}
	for _, file := range files {
		texts[file.Path] = file.After
	}
	return &proposal{files: files, builder: s.Builder.With(texts)}, err
}

// where returns the cases for which something holds.
func (p *proposal) where(holds func(testfile.File, testfile.Test, testfile.Case) bool) (cases []*search.Case) {
	for _, file := range p.files {
		for _, test := range file.Tests {
			for _, c := range test.Cases {
				if holds(file, test, c) {
					cases = append(cases, c.Case)
				}
			}
		}
	}
	return cases
}

func (p *proposal) all() []*search.Case {
	return p.where(func(testfile.File, testfile.Test, testfile.Case) bool { return true })
}

// suspects returns the cases to reject for a failure that points at none. Those are the rows for existing tables, whose tests may
// do anything with them, or all cases if there is no such row.
func (p *proposal) suspects() []*search.Case {
	if rows := p.where(func(_ testfile.File, test testfile.Test, _ testfile.Case) bool { return test.IsRows }); len(rows) > 0 {
		return rows
	}
	return p.all()
}

// placeOf returns the test that holds a case, and the case as it stands there.
func (p *proposal) placeOf(wanted *search.Case) (testfile.Test, testfile.Case) {
	for _, file := range p.files {
		for _, test := range file.Tests {
			if i := slices.IndexFunc(test.Cases, func(c testfile.Case) bool { return c.Case == wanted }); i >= 0 {
				return test, test.Cases[i]
			}
		}
	}
	return testfile.Test{}, testfile.Case{}
}

func (p *proposal) testNames() (names []string) {
	for _, file := range p.files {
		for _, test := range file.Tests {
			names = append(names, test.Name)
		}
	}
	return names
}

// position matches a file and line, as the compiler, go vet and package testing print them.
var position = regexp.MustCompile(`([^\s/\\:]+_test\.go):(\d+)`)

// blamedBy returns the cases of the tests at whose lines some output points.
func (p *proposal) blamedBy(output string) []*search.Case {
	positions := position.FindAllStringSubmatch(output, -1)
	return p.where(func(file testfile.File, test testfile.Test, _ testfile.Case) bool {
		firstLine, _, _ := strings.Cut(test.Code, "\n")
		before, _, _ := bytes.Cut(file.After, []byte(firstLine))
		first := bytes.Count(before, []byte("\n")) + 1
		return slices.ContainsFunc(positions, func(at []string) bool {
			line, _ := strconv.Atoi(at[2])
			return at[1] == filepath.Base(file.Path) && first <= line && line < first+strings.Count(test.Code, "\n")
		})
	})
}

// fullName returns a subtest's name as package testing has it. A case without a name goes by the name of the whole test.
func fullName(test testfile.Test, c testfile.Case) string {
	if c.Name == "" {
		return test.Name
	}
	return test.Name + "/" + strings.ReplaceAll(c.Name, " ", "_")
}

// failedIn returns the cases that some output reports as failed.
func (p *proposal) failedIn(output string) []*search.Case {
	return p.where(func(_ testfile.File, test testfile.Test, c testfile.Case) bool {
		return strings.Contains(output, "--- FAIL: "+fullName(test, c)+" (")
	})
}
