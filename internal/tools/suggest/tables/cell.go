package tables

import (
	"go/ast"
	"go/constant"
	"go/types"
	"math/big"
	"regexp"
	"slices"
	"strconv"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A cell is a constant or an error in a row. Equal values have the same text, however they are spelled.
type cell struct {
	kind kind
	text string
}

type kind int

const (
	text kind = iota + 1
	number
	boolean
	sentinel // The text is the name of an error variable, or "nil".
)

// zero returns the cell that a row has where it expects nothing.
func (k kind) zero() cell {
	return cell{k, map[kind]string{number: "0", boolean: "false", sentinel: "nil"}[k]}
}

// split returns the cells of a row, and the text around them.
func (f finder) split(in file, row ast.Expr) (cells []cell, frame []string) {
	from := row.Pos()
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit, *ast.ArrayType:
			return false
		case ast.Expr:
			// The keys inside a row say what its cells are, as the names of fields do.
			if pair, ok := node.(*ast.KeyValueExpr); ok && pair != row {
				ast.Inspect(pair.Value, visit)
				return false
			}
			if c, ok := f.cellOf(node); ok {
				cells, frame, from = append(cells, c), append(frame, string(in.between(from, node.Pos()))), node.End()
				return false
			}
		}
		_, isSelector := node.(*ast.SelectorExpr)
		return !isSelector || isMethodOfResult(node.(*ast.SelectorExpr))
	}
	ast.Inspect(row, visit)
	return cells, append(frame, string(in.between(from, row.End())))
}

// isMethodOfResult reports whether a selector follows a call, as in Parse("1").String, whose arguments may hold cells.
func isMethodOfResult(selector *ast.SelectorExpr) bool {
	_, ok := selector.X.(*ast.CallExpr)
	return ok
}

// cellOf returns the cell that an expression is, if it is one. A conversion is not, since a new row must have it too.
func (f finder) cellOf(e ast.Expr) (cell, bool) {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return cell{sentinel, e.Sel.Name}, f.isSentinel[e.Sel.Name]
	case *ast.Ident:
		if e.Name == "nil" || f.isSentinel[e.Name] {
			return cell{sentinel, e.Name}, true
		}
	case *ast.BasicLit, *ast.UnaryExpr, *ast.BinaryExpr:
	default:
		return cell{}, false
	}
	// An expression that names something of a test file fails the check, and so counts as part of the frame.
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if types.CheckExpr(f.fset, f.Package, 0, e, info) != nil || info.Types[e].Value == nil {
		return cell{}, false
	}
	switch v := info.Types[e].Value; v.Kind() {
	case constant.String:
		return cell{text, constant.StringVal(v)}, true
	case constant.Bool:
		return cell{boolean, v.String()}, true
	default:
		return numberCell(v.ExactString())
	}
}

func numberCell(spelling string) (cell, bool) {
	n, ok := new(big.Rat).SetString(spelling)
	if !ok {
		return cell{}, false
	}
	return cell{number, n.RatString()}, true
}

// kindOf returns the kind of cell that can hold the values of a type, or zero if there is none.
func kindOf(t *catalog.Type) kind {
	switch {
	case t.IsText():
		return text
	case t.Is(types.IsInteger | types.IsFloat):
		return number
	case t.Is(types.IsBoolean):
		return boolean
	case t.Index == executor.ErrorType:
		return sentinel
	}
	return 0
}

// asCell returns the cell that stands for a value, if one can.
func asCell(c *catalog.Catalog, v executor.Value) (cell, bool) {
	if v.Type < 0 {
		return cell{}, false
	}
	switch k := kindOf(c.Types[v.Type]); {
	case v.Kind == executor.Zero:
		return k.zero(), k != 0
	case v.Kind == executor.Call && k == sentinel && c.Funcs[v.Func].Form == catalog.Named:
		return cell{k, c.Funcs[v.Func].Object.Name()}, true
	case v.Kind == executor.Literal && k == number:
		return numberCell(v.Text)
	default:
		return cell{k, v.Text}, v.Kind == executor.Literal && k != 0
	}
}

// asLiteral returns a cell as a value of some type. It reports false if the type cannot hold it.
func (c cell) asLiteral(t *catalog.Type) (executor.Value, bool) {
	v := executor.Value{Kind: executor.Literal, Type: t.Index, Text: c.text}
	if c.kind != number {
		return v, c.kind == kindOf(t) && c.kind != sentinel
	}
	n, _ := new(big.Rat).SetString(c.text)
	if t.Is(types.IsFloat) {
		x, _ := n.Float64()
		v.Text = strconv.FormatFloat(x, 'g', -1, 64)
		return v, true
	}
	return v, t.Is(types.IsInteger) && n.IsInt() && (n.Sign() >= 0 || !t.Is(types.IsUnsigned))
}

const labelNames = `(?i:(test|case)?name|desc(ription)?|title|label|scenario)`

// labelKey matches the end of the text before a cell that names its row, and labelField the name of such a field.
var (
	labelKey   = regexp.MustCompile(`\b` + labelNames + `:\s*$`)
	labelField = regexp.MustCompile(`^` + labelNames + `$`)
)

// labelOf returns the column that may name the rows of a table, or -1: one with a field such as "name", or else a map's key.
func (f finder) labelOf(table *ast.CompositeLit, frame []string, cells []cell) int {
	column := slices.IndexFunc(frame[:len(cells)], labelKey.MatchString)
	if _, isKeyed := table.Elts[0].(*ast.KeyValueExpr); column < 0 && (isKeyed || frame[0] != "" && labelField.MatchString(f.firstField(table.Type, 0))) {
		column = 0
	}
	if column < 0 || cells[column].kind != text {
		return -1
	}
	return column
}

// firstField returns the name of the first field of the structs in a slice type, or "". Depth counts the names followed so far.
func (f finder) firstField(t ast.Node, depth int) string {
	const deepest = 4
	switch t := t.(type) {
	case *ast.ArrayType:
		return f.firstField(t.Elt, depth)
	case *ast.StarExpr:
		return f.firstField(t.X, depth)
	case *ast.TypeSpec:
		return f.firstField(t.Type, depth)
	case *ast.Ident:
		if declared := f.declared[t.Name]; len(declared) > 0 && depth < deepest {
			return f.firstField(declared[0], depth+1)
		}
	case *ast.StructType:
		if fields := t.Fields.List; len(fields) > 0 && len(fields[0].Names) > 0 {
			return fields[0].Names[0].Name
		}
	}
	return ""
}
