package toolexec

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// testMainIndex returns the index in c.files of the test main, the file with func main that go test generates, or -1.
func (c *compilation) testMainIndex() int {
	return slices.IndexFunc(c.files, func(file string) bool {
		name := filepath.Base(file)
		return name == "_testmain.go" || name == "_testmain.cover.go"
	})
}

// compileTestMain compiles the test main with gomut's hooks. The test main passes package testing a testdeps.TestDeps, whose
// methods are called before and after the tests. That value is replaced by a gomutDeps, which overrides some of them. The
// files of runtime/internal/harness, which declare it, are added to package main.
func (c *compilation) compileTestMain() error {
	const deps = "testdeps.TestDeps{}"
	i := c.testMainIndex()
	text, err := os.ReadFile(c.files[i])
	if err != nil {
		return err
	}
	if !strings.Contains(string(text), deps) {
		return errors.New("this Go version's test main is not one that gomut knows; install a newer gomut")
	}
	files := slices.Clone(c.files)
	if files[i], err = c.replaceFile(i, strings.Replace(string(text), deps, "gomutDeps{}", 1)); err != nil {
		return err
	}

	hooks := []string{"testmain.go"}
	if c.forDriver {
		hooks = append(hooks, "testmain_driver.go", "harness.go")
	}
	for _, name := range hooks {
		source, err := injectedSource("internal/harness/" + name)
		if err != nil {
			return err
		}
		path, err := c.writeFile(name, strings.Replace(source, "\npackage harness\n", "\npackage main\n", 1))
		if err != nil {
			return err
		}
		files = append(files, path)
	}
	flags, err := c.startInjection()()
	if err != nil {
		return err
	}
	// The hooks are written in gomut's language version, which may be newer than that of the user's module.
	return c.runCompiler(c.Command, append(flags, "-lang=go1.26"), files)
}
