package toolexec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"go/types"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/gotool/toolchain"
	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/schemata"
)

// maxAttempts bounds how often a package is compiled if the compiler refuses its schemata. Each attempt leaves out more
// mutants (see suspects), and the last leaves out all.
const maxAttempts = 5

// compileSchemata compiles the package with its mutants. Any whose schema does not compile are
// left out; the binary lists those that it holds, and the driver rebuilds for the others.
func (c *compilation) compileSchemata() error {
	if err := toolchain.CheckReadable(c.flags.Value("-goversion")); err != nil {
		return err
	}
	injected := c.startInjection()
	pkg, analyzeErr := c.analyze()
	flags, err := injected()
	switch {
	case errors.Is(analyzeErr, schemata.ErrDoesNotCompile):
		// The compiler explains the error best, so it runs on the original files. If it accepts them, the build must still
		// fail, or the package's mutants would be silently missing.
		return cmp.Or(c.runCompiler(c.Command, c.flags, c.files), fmt.Errorf("cannot type-check %s: %w", c.importPath, analyzeErr))
	case analyzeErr != nil || err != nil:
		return cmp.Or(analyzeErr, err)
	case pkg == nil:
		return c.runCompiler(c.Command, c.flags, c.files)
	}
	// The run-time helpers are generic, so an old module needs a newer language version. It must not be newer than Go 1.21,
	// the last version in which a loop's iterations share their variables, as an old module expects.
	if lang := flags.Value("-lang"); lang != "" && version.Compare(lang, "go1.21") < 0 {
		flags = append(flags, "-lang=go1.21")
	}

	leaveOut := c.unwanted(pkg)
	for attempt := 1; ; attempt++ {
		// Tracking only saves time, by letting gomut skip work, so it is the first thing to go if the compiler refuses the
		// package.
		tracks, rewrite := c.track && attempt == 1, pkg.Rewrite
		if tracks {
			rewrite = pkg.RewriteAndTrack
		}
		rewritten := rewrite(livePath, leaveOut)
		files, err := c.writeSchemata(rewritten)
		if err != nil {
			return err
		}
		var output bytes.Buffer
		err = c.runCompiler(Command{Stdout: &output, Stderr: &output}, append(flags, "-e"), files) // -e lists every error.
		if err == nil {
			_, err = c.Stdout.Write(output.Bytes())
			return err
		}
		if attempt == 1 {
			if err := c.runCompiler(c.Command, c.flags, c.files); err != nil {
				return err // The original files do not compile either, so the user's code is at fault.
			}
		}
		if len(rewritten.Sites) == 0 && !tracks {
			return fmt.Errorf("the compiler refuses gomut's version of %s; please report this:\n%s", c.importPath, &output)
		}
		if os.Getenv("GOMUT_DEBUG") != "" {
			fmt.Fprintf(c.Stderr, "gomut: leaving out schemata of %s:\n%s", c.importPath, &output)
		}
		if !tracks {
			maps.Copy(leaveOut, suspects(rewritten.Sites, output.String(), attempt))
		}
	}
}

// compileTracked compiles a package without mutants, but with the code that announces its variables for snapshots. If the
// package cannot be analysed, or the compiler refuses that code, the package is compiled as it is.
func (c *compilation) compileTracked() error {
	c.operators = nil
	injected := c.startInjection()
	pkg, analyzeErr := c.analyze()
	flags, err := injected()
	if err != nil {
		return err
	}
	if analyzeErr == nil {
		files, err := c.writeSchemata(pkg.RewriteAndTrack(livePath, nil))
		if err != nil {
			return err
		}
		var output bytes.Buffer
		if c.runCompiler(Command{Stdout: &output, Stderr: &output}, flags, files) == nil {
			_, err = c.Stdout.Write(output.Bytes())
			return err
		}
	}
	return c.runCompiler(c.Command, c.flags, c.files)
}

// unwanted returns the set of mutants to leave out because the driver has asked only for others.
func (c *compilation) unwanted(pkg *schemata.Package) map[string]bool {
	ids := map[string]bool{}
	if c.only != "" {
		for _, site := range pkg.Rewrite(livePath, nil).Sites {
			ids[site.ID] = !strings.Contains(c.only, site.ID[wire.PackageHashLen:])
		}
	}
	return ids
}

// analyze finds the package's mutants. An external test package has none, so for that it returns nil, unless the package is
// to be tracked.
func (c *compilation) analyze() (*schemata.Package, error) {
	in := schemata.Input{
		ImportPath: c.importPath,
		GoVersion:  c.flags.Value("-lang"),
		Sizes:      types.SizesFor("gc", cmp.Or(os.Getenv("GOARCH"), build.Default.GOARCH)),
		Operators:  c.operators,
	}
	for _, file := range c.files {
		src, err := c.source(file)
		if err != nil {
			return nil, err
		}
		in.Sources = append(in.Sources, src)
	}
	onlyTests := !slices.ContainsFunc(in.Sources, func(s schemata.Source) bool { return !strings.HasSuffix(s.Origin(), "_test.go") })
	if onlyTests && !c.track {
		return nil, nil
	}
	var err error
	if in.Importer, err = newImporter(c.flags.Value("-importcfg")); err != nil {
		return nil, err
	}
	return schemata.Analyze(in)
}

// writeSchemata writes the rewritten files, and returns all the files that the compiler is to read.
func (c *compilation) writeSchemata(s schemata.Schemata) ([]string, error) {
	registry, err := c.writeFile("registry.go", string(s.Registry))
	files := append([]string{registry}, c.files...)
	for i, text := range s.Files {
		if text != nil && err == nil {
			files[i+1], err = c.replaceFile(i, string(text))
		}
	}
	if s.Tracking == nil || err != nil {
		return files, err
	}
	tracking, err := c.writeFile("tracking.go", string(s.Tracking))
	return append(files, tracking), err
}

// errorPosition matches the base name and the line in a message of the compiler.
var errorPosition = regexp.MustCompile(`(?m)([^/\\\s:]+):(\d+)(?::\d+)?[:\[]`)

// suspects returns the mutants whose schemata may have caused the errors in the compiler's output. In the first attempts,
// these are the mutants on the lines that the errors name. If there are none, or in a later attempt, it adds all the mutants
// of the functions with errors. As a last resort it returns every mutant.
func suspects(sites []schemata.Site, output string, attempt int) map[string]bool {
	ids, functions := map[string]bool{}, map[string]bool{}
	for _, position := range errorPosition.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(position[2])
		var nearest schemata.Site
		for _, s := range sites {
			if filepath.Base(s.File) != position[1] || s.Line > line {
				continue
			}
			nearest = s
			if line <= s.EndLine {
				ids[s.ID] = true
			}
		}
		functions[nearest.Function] = true
	}
	if len(ids) == 0 || attempt >= maxAttempts-2 {
		for _, s := range sites {
			if functions[s.Function] {
				ids[s.ID] = true
			}
		}
	}
	if len(ids) == 0 || attempt >= maxAttempts-1 {
		for _, s := range sites {
			ids[s.ID] = true
		}
	}
	return ids
}
