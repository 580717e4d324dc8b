package equivalence

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// showsInObject reports whether every effect of a change to the bytes [start, end) of a file would show in its package's object
// file. That is so within a function's body or a variable's declaration. It is not so for generic code, constants, types and
// signatures, which other packages compile into their own objects.
func showsInObject(text []byte, start, end int) bool {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	holds := func(n ast.Node) bool {
		return int(n.Pos()-file.FileStart) <= start && end <= int(n.End()-file.FileStart)
	}
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			return decl.Body != nil && holds(decl.Body) && !isGeneric(decl)
		case *ast.GenDecl:
			return decl.Tok == token.VAR && holds(decl)
		}
		return false
	})
}

func isGeneric(f *ast.FuncDecl) bool {
	generic := f.Type.TypeParams != nil
	if f.Recv != nil {
		ast.Inspect(f.Recv, func(n ast.Node) bool {
			switch n.(type) {
			case *ast.IndexExpr, *ast.IndexListExpr:
				generic = true
			}
			return true
		})
	}
	return generic
}
