package project

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
)

// This file reads from the syntax what tests may do, for decisions that cannot wait for a run or that no run would inform. No
// answer depends on a comment, on the name of a variable or on the name under which a package is imported. Without types the
// matches are loose, so a yes may be a false alarm.

// Uses reports whether pkg refers to any of the given names from the package at importPath.
func (p *Project) Uses(pkg *Package, importPath string, names ...string) bool {
	return p.anyNode(pkg, names, func(file *ast.File, n ast.Node) bool { return refersTo(file, n, importPath, names) })
}

// Selects reports whether a package holds an expression of the form x.name, whatever x is.
func (p *Project) Selects(pkg *Package, name string) bool {
	return p.anyNode(pkg, []string{name}, func(_ *ast.File, n ast.Node) bool {
		selector, ok := n.(*ast.SelectorExpr)
		return ok && selector.Sel.Name == name
	})
}

// SelectsDeadline reports whether a suite has code that may call [testing.T.Deadline]. A helper in the suite's module
// may do so through an interface; a package from elsewhere is taken to do so only if it imports testing.
func (p *Project) SelectsDeadline(s *Suite) bool {
	for _, pkg := range s.Links {
		isHelper := pkg.Imports["testing"] != nil || !pkg.Standard && pkg.Module.Path == s.Module.Path
		if isHelper && p.Selects(pkg, "Deadline") {
			return true
		}
	}
	return false
}

// NamesGo reports whether a suite's test code passes the string "go" to package os/exec, and so probably runs the go command.
// It is the fallback for a binary without the harness, which does not report the programs that it starts.
func (p *Project) NamesGo(s *Suite) bool {
	execFunctions := []string{"Command", "CommandContext", "LookPath"}
	namesGo := func(file *ast.File, n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && refersTo(file, call.Fun, "os/exec", execFunctions) && slices.ContainsFunc(call.Args, holdsGoLiteral)
	}
	return slices.ContainsFunc(s.execImporters, func(pkg *Package) bool {
		return pkg.Imports["testing"] != nil && p.anyNode(pkg, execFunctions, namesGo)
	})
}

func holdsGoLiteral(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if literal, ok := n.(*ast.BasicLit); ok && unquote(literal) == "go" {
			return true
		}
	}
	return false
}

// MayStartPrograms reports whether a suite holds code that imports os/exec.
func (s *Suite) MayStartPrograms() bool {
	for _, pkg := range s.Links {
		if pkg.Imports["os/exec"] != nil && pkg.Path != "internal/fuzz" { // Every test binary links internal/fuzz.
			return true
		}
	}
	return false
}

// importersOfExec returns the packages in the suite's binary that belong to its own module and import os/exec.
func (s *Suite) importersOfExec() []*Package {
	return slices.DeleteFunc(slices.Collect(maps.Values(s.Links)), func(pkg *Package) bool {
		return pkg.Imports["os/exec"] == nil || pkg.Standard || pkg.Module.Path != s.Module.Path
	})
}

// anyNode reports whether a node in a package's files matches. To save time, it parses only the files that spell
// one of the identifiers that a match needs.
func (p *Project) anyNode(pkg *Package, identifiers []string, matches func(*ast.File, ast.Node) bool) bool {
	for _, name := range pkg.GoFiles {
		text, _ := p.Source(name) // the build reports what cannot be read or parsed
		if !slices.ContainsFunc(identifiers, func(identifier string) bool { return bytes.Contains(text, []byte(identifier)) }) {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		for n := range ast.Preorder(file) {
			if matches(file, n) {
				return true
			}
		}
	}
	return false
}

// refersTo reports whether a node refers to one of the given names from the package at importPath, under whatever name the file
// imports that package. The package's own name must be the last element of its path.
func refersTo(file *ast.File, n ast.Node, importPath string, names []string) bool {
	var qualifier, name string
	switch n := n.(type) {
	case *ast.Ident:
		qualifier, name = ".", n.Name
	case *ast.SelectorExpr:
		if x, ok := n.X.(*ast.Ident); ok {
			qualifier, name = x.Name, n.Sel.Name
		}
	}
	return slices.Contains(names, name) && slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		importedAs := path.Base(importPath)
		if spec.Name != nil {
			importedAs = spec.Name.Name
		}
		return importedAs == qualifier && unquote(spec.Path) == importPath
	})
}

func unquote(literal *ast.BasicLit) string {
	text, _ := strconv.Unquote(literal.Value) // a number has no quotes, and names nothing
	return text
}
