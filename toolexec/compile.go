package toolexec

import (
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gomut/gomut/internal/gotool/toolargs"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/schemata"
)

// A compilation is one call of the compiler.
type compilation struct {
	wrapper
	tool       string
	flags      toolargs.Args
	files      []string
	importPath string
	objDir     string // the temporary directory that the go command has made for this package
	only       string // if set, the only mutants to compile in; see [wrapflag.Instruction]
	track      bool   // whether to add the code that reports what tests leave behind
}

// compile runs the compiler on one package: as it is, with a patch, with the test harness or with schemata.
func (w wrapper) compile(tool string, args toolargs.Args) error {
	c := &compilation{wrapper: w, tool: tool, objDir: filepath.Dir(args.Value("-importcfg"))}
	c.flags, c.files = args.SplitFiles()
	// When package p is compiled for the tests of q, the go command calls it "p [q.test]".
	c.importPath, _, _ = strings.Cut(os.Getenv("TOOLEXEC_IMPORTPATH"), " ")
	instruction, instructed := c.takeInstruction()
	c.only, c.track = instruction.Only, instruction.Track
	switch {
	case len(c.files) == 0 || args.Value("-importcfg") == "" || w.forDriver && !instructed:
		return c.runCompiler(w.Command, c.flags, c.files)
	case instruction.PatchFrom != "":
		if i := slices.IndexFunc(c.files, func(file string) bool { return absolute(file) == instruction.PatchFrom }); i >= 0 {
			c.files[i] = instruction.PatchTo
		}
		return c.runCompiler(w.Command, c.flags, c.files)
	case c.testMainIndex() >= 0:
		return c.compileTestMain()
	case instructed && instruction.Operators != "":
		var err error
		if c.operators, err = schemata.ParseOperators(instruction.Operators); err != nil {
			return err
		}
		return c.compileSchemata()
	case instruction.Track:
		return c.compileTracked()
	case !instructed:
		scope, err := findScope(w.patterns)
		if err != nil {
			return err
		}
		if scope.includes(c.importPath, c.flags.Has("-std"), c.sourceDir) {
			return c.compileSchemata()
		}
	}
	return c.runCompiler(w.Command, c.flags, c.files)
}

// takeInstruction removes the driver's instruction from the flags, since the compiler would reject it, and returns it. It
// also turns off debug information, which would be wasted: the driver's binaries are linked without it.
func (c *compilation) takeInstruction() (wrapflag.Instruction, bool) {
	for i, flag := range c.flags {
		if instruction, ok := wrapflag.Parse(flag); ok && c.forDriver {
			c.flags = append(slices.Delete(c.flags, i, i+1), "-dwarf=false")
			return instruction, true
		}
	}
	return wrapflag.Instruction{}, false
}

// runCompiler runs the real compiler, which writes to the given streams.
func (c *compilation) runCompiler(streams Command, flags, files []string) error {
	// A command line that is too long goes into a response file, whose syntax changed in Go 1.27.
	quoted := version.Compare(version.Lang(c.flags.Value("-goversion")), "go1.27") >= 0
	args, err := toolargs.Fit(slices.Concat(flags, files), filepath.Join(c.objDir, "gomut.args"), quoted)
	if err != nil {
		return err
	}
	return streams.run(c.tool, args)
}

// absolute returns the absolute form of a path. The go command passes paths below its working directory in relative form.
func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// source reads one of the compiler's files. A file from an overlay gets the path of the file that it replaces, which the go
// command passes to the compiler as a rule "from=>to" in -trimpath.
func (c *compilation) source(file string) (schemata.Source, error) {
	text, err := os.ReadFile(file)
	src := schemata.Source{Path: absolute(file), Text: text}
	for rule := range strings.SplitSeq(c.flags.Value("-trimpath"), ";") {
		if from, to, _ := strings.Cut(rule, "=>"); from == src.Path {
			src.Path = to
			break
		}
	}
	return src, err
}

// sourceDir returns the directory of the user's files. It skips the files that tools have generated in objDir.
func (c *compilation) sourceDir() string {
	for _, file := range c.files {
		src, err := c.source(file)
		if dir := filepath.Dir(src.Origin()); err == nil && dir != c.objDir && filepath.IsAbs(dir) {
			return dir
		}
	}
	return c.objDir
}

// startInjection builds the run-time support in the background. The function that it returns waits for that build, and
// returns the compiler's flags with an import configuration that includes the support.
func (c *compilation) startInjection() func() (toolargs.Args, error) {
	flags := sync.OnceValues(func() (toolargs.Args, error) {
		lines, err := injection{compiler: c.tool, workDir: filepath.Dir(c.objDir), forDriver: c.forDriver, sanitized: c.flags.Sanitized()}.importcfg()
		if err != nil {
			return nil, err
		}
		extended, err := extendImportcfg(c.flags.Value("-importcfg"), lines)
		flags := slices.Clone(c.flags)
		flags[slices.Index(flags, "-importcfg")+1] = extended
		return flags, err
	})
	go flags() //nolint:errcheck // The caller gets the same results.
	return flags
}

// writeFile writes a generated file into objDir, and returns its path. The go command removes that directory afterwards, and
// keeps its path out of the binary.
func (c *compilation) writeFile(name, text string) (string, error) {
	path := filepath.Join(c.objDir, "gomut_"+name)
	return path, os.WriteFile(path, []byte(text), 0o666)
}

// replaceFile writes the text that takes the place of c.files[i], and returns its path. A line directive
// keeps the old path in error messages and stack traces.
func (c *compilation) replaceFile(i int, text string) (string, error) {
	return c.writeFile(fmt.Sprintf("%d.go", i), "//line "+absolute(c.files[i])+":1:1\n"+text)
}
