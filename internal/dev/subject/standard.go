package subject

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// modulePrefix keeps a copy's import path apart from the original's, which the testing package may itself import.
const modulePrefix = "example.com/"

// Standard copies one package of the standard library into dest, which must be new or empty,
// as the root package of the module example.com/<importPath>.
//
// The internal packages it imports come along, below dest/internal; the fixtures it shares with
// other packages go below dest/testdata. A package that is tied to the runtime cannot be copied.
func Standard(ctx context.Context, importPath, dest string) error {
	if err := os.MkdirAll(dest, 0o777); err != nil {
		return err
	}
	var env struct{ GOROOT, GOVERSION string }
	if err := goJSON(ctx, dest, &env, "env", "-json", "GOROOT", "GOVERSION"); err != nil {
		return err
	}
	c := &standardCopy{src: filepath.Join(env.GOROOT, "src"), importPath: importPath, dest: dest}
	if sources, _ := filepath.Glob(filepath.Join(c.src, importPath, "*.go")); len(sources) == 0 {
		return fmt.Errorf("%s is not a package of the standard library; name one such as text/tabwriter", importPath)
	}
	if err := c.copyAll(); err != nil {
		return fmt.Errorf("cannot copy %s: %w", importPath, err)
	}
	goMod := fmt.Sprintf("module %s\n\ngo %s\n", c.module(), languageOf(env.GOVERSION))
	if err := write(filepath.Join(dest, "go.mod"), []byte(goMod)); err != nil {
		return err
	}
	_, err := goCommand(ctx, dest, "list", "-deps", "-test", ".")
	return err
}

// languageOf returns "1.26" for "go1.26.8", and for a development version such as "go1.26-devel_abc".
func languageOf(goVersion string) string {
	release, _, _ := strings.Cut(goVersion, " ")
	return strings.TrimPrefix(version.Lang(release), "go")
}

type standardCopy struct {
	src, importPath, dest string
	// internals are the internal packages met so far, each to be copied once.
	internals []string
}

func (c *standardCopy) module() string { return modulePrefix + c.importPath }

func (c *standardCopy) copyAll() error {
	if err := c.copyPackage(c.importPath, c.dest, true); err != nil {
		return err
	}
	for i := 0; i < len(c.internals); i++ { // the list grows
		internal := c.internals[i]
		to := filepath.Join(c.dest, internalFolder(internal))
		var err error
		if internal == "internal/testenv" {
			err = write(filepath.Join(to, "testenv.go"), []byte(testenvStandIn))
		} else {
			err = c.copyPackage(internal, to, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *standardCopy) copyPackage(importPath, to string, withTests bool) error {
	from := filepath.Join(c.src, importPath)
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		var err error
		switch {
		case !withTests && (name == "testdata" || strings.HasSuffix(name, "_test.go")):
		case name == "testdata":
			err = os.CopyFS(filepath.Join(to, name), os.DirFS(filepath.Join(from, name)))
		case !entry.IsDir():
			err = c.copyFile(filepath.Join(from, name), filepath.Join(to, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *standardCopy) copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if filepath.Ext(from) == ".go" {
		if data, err = c.rewrite(from, data); err != nil {
			return err
		}
	}
	return write(to, data)
}

// relocateImport returns what the copy must import in place of imported.
func (c *standardCopy) relocateImport(imported string) string {
	switch {
	case imported == c.importPath:
		return c.module()
	case slices.Contains(strings.Split(imported, "/"), "internal"):
		if !slices.Contains(c.internals, imported) {
			c.internals = append(c.internals, imported)
		}
		return path.Join(c.module(), internalFolder(imported))
	}
	return imported
}

// internalFolder returns the folder for an internal package in the copy, such as internal/net/ascii for net/internal/ascii.
// With its only "internal" element at the top, every package of the copy may import it.
func internalFolder(importPath string) string {
	rest := slices.DeleteFunc(strings.Split(importPath, "/"), func(element string) bool { return element == "internal" })
	return path.Join("internal", path.Join(rest...))
}

// relocateFixture takes a string literal from a test. If that names a file in a testdata folder outside the package, such as
// "../testdata/e.txt", it copies the file and returns its new path. It returns any other text unchanged.
func (c *standardCopy) relocateFixture(text string) (string, error) {
	inGoroot := path.Join(c.importPath, text)
	if !strings.HasPrefix(text, "../") || !strings.Contains(text, "/testdata/") || !filepath.IsLocal(inGoroot) {
		return text, nil
	}
	data, err := os.ReadFile(filepath.Join(c.src, inGoroot))
	if os.IsNotExist(err) {
		return text, nil // it only looks like a path
	}
	if err != nil {
		return "", err
	}
	moved := path.Join("testdata", "goroot", inGoroot)
	return moved, write(filepath.Join(c.dest, moved), data)
}

func write(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}
