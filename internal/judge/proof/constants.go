package proof

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/constant"
	"go/token"
	"go/types"
	"io"
	"path/filepath"
	"strings"
)

// A constant such as runtime.GOOS, or one in a file with a build constraint, has another value in another build, where a test
// may well kill the mutant. So the proofs use a constant's value only if it is the same in every build.

// noteConstants records the expression that defines each constant of a file that is part of every build.
func (p *checkedPackage) noteConstants(name string, file *ast.File) {
	if isConstrained(name, file) {
		return
	}
	for n := range ast.Preorder(file) {
		decl, ok := n.(*ast.GenDecl)
		if !ok || decl.Tok != token.CONST {
			continue
		}
		var values []ast.Expr
		for _, spec := range decl.Specs {
			spec := spec.(*ast.ValueSpec)
			if spec.Values != nil {
				values = spec.Values
			}
			for i, id := range spec.Names {
				p.constants[p.info.Defs[id]] = values[i]
			}
		}
	}
}

// isConstrained reports whether a file is left out of some builds, by a build constraint or by its name.
func isConstrained(name string, file *ast.File) bool {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() < file.Package && (constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text)) {
				return true
			}
		}
	}
	// Only a name without a suffix such as _linux matches a platform that does not exist.
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	matches, err := nowhere.MatchFile("", filepath.Base(name))
	return err != nil || !matches
}

// isPortable reports whether a constant expression has one value in every build.
func (p *checkedPackage) isPortable(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		object := p.info.Uses[e]
		if object == nil || object.Parent() == types.Universe {
			return object != nil
		}
		isPortable, isKnown := p.portable[object]
		if !isKnown {
			isPortable = p.constants[object] != nil && p.isPortable(p.constants[object])
			p.portable[object] = isPortable
		}
		return isPortable
	case *ast.UnaryExpr:
		return e.Op != token.XOR && p.isPortable(e.X) // The value of ^uint(0) depends on the size of a word.
	case *ast.BinaryExpr:
		return p.isPortable(e.X) && p.isPortable(e.Y)
	case *ast.CallExpr:
		return (p.info.Types[e.Fun].IsType() || p.builtin(e) == "len") && p.isPortable(e.Args[0])
	}
	return false
}

// constant returns the term for a constant value of a type.
func (ts *terms) constant(value constant.Value, t types.Type) *term {
	switch classOf(t) {
	case boolean:
		return ts.truth(constant.BoolVal(value))
	case text:
		return ts.literal(constant.StringVal(value))
	case integer:
		n, isExact := constant.Int64Val(constant.ToInt(value))
		if isExact && -unbounded < n && n < unbounded {
			return ts.number(n)
		}
	default:
		if allAre(t, types.IsNumeric) && constant.Sign(value) == 0 {
			return ts.zero(t)
		}
	}
	return ts.unknown(value.ExactString(), 0, t)
}
