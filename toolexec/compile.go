package toolexec

import (
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/schemata"
)

// A compilation is one call of the compiler.
type compilation struct {
	wrapper
	tool       string
	flags      toolArgs
	files      []string
	importPath string
	objDir     string // the go command's directory for this call
	only       string // see wrapflag.Instruction
}

func (w wrapper) compile(tool string, args toolArgs) error {
	c := &compilation{wrapper: w, tool: tool, objDir: filepath.Dir(args.value("-importcfg"))}
	c.flags, c.files = args.splitFiles()
	// A variant of p for a test is named "p [q.test]".
	c.importPath, _, _ = strings.Cut(os.Getenv("TOOLEXEC_IMPORTPATH"), " ")
	order, marked := c.takeMark()
	switch {
	case len(c.files) == 0 || args.value("-importcfg") == "" || w.forDriver && !marked:
		return c.runCompiler(w.Command, c.flags, c.files)
	case order.PatchFrom != "":
		if i := slices.IndexFunc(c.files, func(file string) bool { return absolute(file) == order.PatchFrom }); i >= 0 {
			c.files[i] = order.PatchTo
		}
		return c.runCompiler(w.Command, c.flags, c.files)
	case c.testMainIndex() >= 0:
		return c.compileTestMain()
	case marked && order.Operators != "":
		var err error
		c.only = order.Only
		if c.operators, err = schemata.ParseOperators(order.Operators); err != nil {
			return err
		}
		return c.compileSchemata()
	case !marked:
		scope, err := findScope(w.patterns)
		if err != nil {
			return err
		}
		if scope.includes(c.importPath, c.flags.has("-std"), c.sourceDir) {
			return c.compileSchemata()
		}
	}
	return c.runCompiler(w.Command, c.flags, c.files)
}

func (c *compilation) takeMark() (wrapflag.Instruction, bool) {
	for i, flag := range c.flags {
		if order, ok := wrapflag.Parse(flag); ok && c.forDriver {
			c.flags = append(slices.Delete(c.flags, i, i+1), "-dwarf=false")
			return order, true
		}
	}
	return wrapflag.Instruction{}, false
}

func (c *compilation) runCompiler(streams Command, flags, files []string) error {
	quoted := version.Compare(version.Lang(c.flags.value("-goversion")), "go1.27") >= 0
	args, err := fit(slices.Concat(flags, files), filepath.Join(c.objDir, "gomut.args"), quoted)
	if err != nil {
		return err
	}
	return streams.run(c.tool, args)
}

// absolute undoes the go command's shortening of paths below its working directory.
func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// source reads one of the compiler's files. An overlay's file gets the name of the one that it replaces,
// which the go command tells the compiler in -trimpath.
func (c *compilation) source(file string) (schemata.Source, error) {
	text, err := os.ReadFile(file)
	src := schemata.Source{Path: absolute(file), Text: text}
	for rule := range strings.SplitSeq(c.flags.value("-trimpath"), ";") {
		if from, to, _ := strings.Cut(rule, "=>"); from == src.Path {
			src.Path = to
			break
		}
	}
	return src, err
}

// sourceDir returns the directory of the user's files.
func (c *compilation) sourceDir() string {
	for _, file := range c.files {
		src, err := c.source(file)
		if dir := filepath.Dir(src.Origin()); err == nil && dir != c.objDir && filepath.IsAbs(dir) {
			return dir
		}
	}
	return c.objDir
}

// startInjection builds the run-time support in the background. The function that it returns
// waits for that, and returns the compiler's flags with the support importable.
func (c *compilation) startInjection() func() (toolArgs, error) {
	flags := sync.OnceValues(func() (toolArgs, error) {
		lines, err := injection{compiler: c.tool, workDir: filepath.Dir(c.objDir), forDriver: c.forDriver, instrumented: c.flags.instrumented()}.importcfg()
		if err != nil {
			return nil, err
		}
		extended, err := extendImportcfg(c.flags.value("-importcfg"), lines)
		flags := slices.Clone(c.flags)
		flags[slices.Index(flags, "-importcfg")+1] = extended
		return flags, err
	})
	go flags() //nolint:errcheck // the caller gets the same results
	return flags
}

// writeFile writes a generated file where the go command will remove it, and keep its path out of the binary.
func (c *compilation) writeFile(name, text string) (string, error) {
	path := filepath.Join(c.objDir, "gomut_"+name)
	return path, os.WriteFile(path, []byte(text), 0o666)
}

// replaceFile writes a file that the compiler takes for its i'th.
func (c *compilation) replaceFile(i int, text string) (string, error) {
	return c.writeFile(fmt.Sprintf("%d.go", i), "//line "+absolute(c.files[i])+":1:1\n"+text)
}
