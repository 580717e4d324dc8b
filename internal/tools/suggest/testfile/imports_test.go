package testfile

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

func TestImportsAreAddedAndNoLineIsChanged(t *testing.T) {
	const test = "func TestA(t *testing.T) { _, _ = errors.New, big.NewInt; _ = m.A }\n"
	for before, want := range map[string]string{
		"package p\n":                           "package p\n\nimport (\n\t`errors`\n\t`math/big`\n\t`testing`\n\n\t`example.com/m`\n)\n",
		"package p\n\nimport `testing`":         "package p\n\nimport `testing`\n\nimport (\n\t`errors`\n\t`math/big`\n\n\t`example.com/m`\n)\n",
		"package p\n\nimport (\n\t`fmt`\n)\n":   "package p\n\nimport (\n\t`errors`\n\t`fmt`\n\t`math/big`\n\t`testing`\n\n\t`example.com/m`\n)\n",
		"package p\n\nimport (\n\t`x.y/z`\n)\n": "package p\n\nimport (\n\t`errors`\n\t`math/big`\n\t`testing`\n\n\t`example.com/m`\n\t`x.y/z`\n)\n",
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			asSaved := strings.NewReplacer("`", `"`, "\n", newline).Replace
			w := &writer{fset: token.NewFileSet(), parsed: map[string]*ast.File{}, declared: map[string]bool{}}
			if err := w.parse("a_test.go", []byte(asSaved(before))); err != nil {
				t.Fatal(err)
			}
			d := &draft{File: File{After: []byte(asSaved(before)), Tests: []Test{{Code: test}}}, syntax: w.parsed["a_test.go"]}
			d.imports = newImports(d.syntax, nil, func(string) bool { return false })
			for _, path := range []string{"testing", "errors", "math/big", "example.com/m", "unused"} {
				d.member(path, "")
			}
			if err := w.finish(d); err != nil || string(d.After) != asSaved(want+"\n"+test) {
				t.Errorf("%q became %q, %v", asSaved(before), d.After, err)
			}
			if formatted, _ := format.Source(d.After); newline == "\n" && string(formatted) != string(d.After) {
				t.Errorf("gofmt would change %q", d.After)
			}
		}
	}
}

func TestAnImportWhoseNameIsTakenGetsAnother(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p; import ("x.y/errors"; . "fmt"; str "strings")`, 0)
	if err != nil {
		t.Fatal(err)
	}
	i := newImports(file, nil, func(name string) bool { return name == "bytes" })
	got := strings.Join([]string{i.member("errors", "Is"), i.member("fmt", "Sprint"), i.member("strings", "Cut"), i.member("bytes", "Equal")}, " ")
	if want := "errors2.Is Sprint str.Cut bytes2.Equal"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
