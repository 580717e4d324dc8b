package toolexec

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// testMainIndex finds the file that go test generates, or returns -1.
func (c *compilation) testMainIndex() int {
	return slices.IndexFunc(c.files, func(file string) bool {
		name := filepath.Base(file)
		return name == "_testmain.go" || name == "_testmain.cover.go"
	})
}

// compileTestMain puts gomut's hooks between the test main and package testing.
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
	return c.runCompiler(c.Command, append(flags, "-lang=go1.26"), files)
}
