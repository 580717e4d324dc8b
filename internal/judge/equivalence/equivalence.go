// Package equivalence finds mutants that compile to the same code and data as the original. It errs on one side only: what it
// cannot show to be equal counts as different.
//
// It learns the compiler's command line for a package from the go command (record.go), runs that command on the original and on
// each mutant (compile.go), and compares hashes of the object files that leave out source positions (hash.go).
package equivalence

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
)

// Options say where a Checker works.
type Options struct {
	Project *project.Project
	Self    string // gomut's executable, which serves as the build cache
	TempDir string
}

// A Checker compares the mutants of one package with the original package. It is safe for concurrent use.
type Checker struct {
	project *project.Project
	pkg     *project.Package
	dir     string
	// variants are the builds in which a mutant must equal the original: the package by itself, and then with its test files,
	// which can add methods and hide predeclared names. Each is built when it is first needed, and few mutants get past the
	// first.
	variants []func() (variant, error)
}

// A variant is one way to compile the package, with the digest that the original gives.
type variant struct {
	command  command
	original digest
}

// Open returns a Checker, which the caller must Close. The context must last until then.
func Open(ctx context.Context, o Options, pkg *project.Package) (*Checker, error) {
	dir, err := os.MkdirTemp(o.TempDir, "equivalence")
	if err != nil {
		return nil, fmt.Errorf("making room for object files: %w", err)
	}
	o.TempDir = dir
	lazy := func(withTests bool) func() (variant, error) {
		return sync.OnceValues(func() (v variant, err error) {
			if v.command, err = record(ctx, o, pkg, withTests); err == nil {
				v.original, err = v.command.compile(ctx, dir, nil)
			}
			return v, err
		})
	}
	c := &Checker{project: o.Project, pkg: pkg, dir: dir, variants: []func() (variant, error){lazy(false)}}
	if hasInternalTests(o.Project, pkg) {
		c.variants = append(c.variants, lazy(true))
	}
	return c, nil
}

// Close removes all that the Checker built.
func (c *Checker) Close() error { return os.RemoveAll(c.dir) }

// SameCode reports whether a mutant of the package compiles to the same code and data as the original.
func (c *Checker) SameCode(ctx context.Context, m *result.Mutant) (bool, error) {
	file := filepath.Join(c.pkg.Module.Dir, filepath.FromSlash(m.File))
	text, err := c.project.Source(file)
	if err != nil {
		return false, err
	}
	if !m.Matches(text) {
		return false, fmt.Errorf("%s has changed; run gomut again", m.File)
	}
	if !showsInObject(text, m.Start, m.End) {
		return false, nil
	}
	for _, build := range c.variants {
		v, err := build()
		if err != nil {
			return false, err
		}
		// The compiler is not given a file that imports "C", only what cgo makes of it. Such a file cannot be patched here.
		actual := v.command.overlay.Actual(file)
		if !slices.Contains(v.command.files, actual) {
			return false, nil
		}
		patched, err := v.command.compile(ctx, c.dir, &patch{actual, m.Patched(text)})
		if err != nil || patched != v.original {
			return false, err
		}
	}
	return true, nil
}
