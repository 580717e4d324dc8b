package proof

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/gomut/gomut/internal/result"
)

// A site is the place of one mutant: its function, the step that it changes, and how it changes that step.
type site struct {
	*function
	*mutation // nil if the proofs do not know what the mutant does
	step      *step
	cursor    inspector.Cursor // at the mutation's node
	mutant    *result.Mutant
}

// A mutation says how an evaluation of one node differs in the mutant. Just one of the fields after the node is set.
type mutation struct {
	node     ast.Node
	operator token.Token             // replaces the node's operator
	value    func(*evaluation) *term // evaluates what replaces the node
	assigned *term                   // replaces a result's or a field's value, and has that result's or field's type
	deletes  bool                    // the node is a statement that the mutant leaves out
}

// readMutation works out what a mutant does from the edit m.Plain, which covers [start, end) within the node c. It returns nil
// for any edit that it does not recognise exactly.
func (f *function) readMutation(c inspector.Cursor, m *result.Mutant, start, end token.Pos) *mutation {
	n, replacement := c.Node(), strings.TrimSpace(m.Plain.Text)
	isWhole := n.Pos() == start && n.End() == end
	switch m.Operator {
	case "boundary", "negate", "logical", "arithmetic", "bitwise", "assign", "incdec":
		if at, op := operatorOf(n); at == start && int(end-start) == len(op.String()) && operatorNamed(replacement) != token.ILLEGAL {
			return &mutation{node: n, operator: operatorNamed(replacement)}
		}
	case "condition", "literal":
		if x, ok := n.(ast.Expr); ok && isWhole {
			return f.readConstant(x, replacement)
		}
	case "operand":
		return readOperand(n, start, end)
	case "return", "error":
		if isWhole && c.ParentEdgeKind() == edge.ReturnStmt_Results {
			return f.readResult(n, f.signature.Results().At(c.ParentEdgeIndex()).Type(), replacement)
		}
	case "statement":
		if isWhole && (is[*ast.AssignStmt](n) || is[*ast.IncDecStmt](n)) {
			return &mutation{node: n, deletes: true}
		}
	case "field":
		if pair, ok := n.(*ast.KeyValueExpr); ok && pair.Pos() == start && pair.End() <= end {
			return &mutation{node: pair.Value, assigned: f.zero(f.info.TypeOf(pair.Key))}
		}
	}
	return nil
}

func operatorOf(n ast.Node) (token.Pos, token.Token) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return n.OpPos, n.Op
	case *ast.AssignStmt:
		return n.TokPos, n.Tok
	case *ast.IncDecStmt:
		return n.TokPos, n.Tok
	}
	return token.NoPos, token.ILLEGAL
}

func operatorNamed(name string) token.Token {
	for op := token.ADD; op.IsOperator(); op++ {
		if op.String() == name {
			return op
		}
	}
	return token.ILLEGAL
}

// readConstant reads an edit that puts a literal, true or false in place of x.
func (f *function) readConstant(x ast.Expr, replacement string) *mutation {
	t, value := f.info.TypeOf(x), constant.MakeUnknown()
	if lit, ok := x.(*ast.BasicLit); ok {
		value = constant.MakeFromLiteral(replacement, lit.Kind, 0)
	} else if replacement == "true" || replacement == "false" {
		value = constant.MakeBool(replacement == "true")
	}
	if value.Kind() == constant.Unknown || t == nil {
		return nil
	}
	return &mutation{node: x, value: func(*evaluation) *term { return f.constant(value, t) }}
}

// readOperand reads an edit that deletes one operand of a binary expression, together with the operator.
func readOperand(n ast.Node, start, end token.Pos) *mutation {
	switch x, ok := n.(*ast.BinaryExpr); {
	case ok && start == x.X.End() && end == x.End():
		return &mutation{node: x, value: func(e *evaluation) *term { return e.value(x.X) }}
	case ok && start == x.Pos() && end == x.Y.Pos():
		return &mutation{node: x, value: func(e *evaluation) *term { return e.value(x.Y) }}
	}
	return nil
}

// readResult reads an edit that puts true or a zero value in place of a result of type t.
func (f *function) readResult(n ast.Node, t types.Type, replacement string) *mutation {
	isEmptyLiteral := classOf(t) == other && strings.HasSuffix(replacement, "{}")
	switch {
	case replacement == "true" && classOf(t) == boolean:
		return &mutation{node: n, assigned: f.truth(true)}
	case isEmptyLiteral || strings.HasPrefix(replacement, "*new(") || slices.Contains([]string{"nil", "0", `""`, "false"}, replacement):
		return &mutation{node: n, assigned: f.zero(t)}
	}
	return nil
}

// assignedType returns the type of the result or the field that a mutation with an assigned value replaces.
func (s *site) assignedType() types.Type {
	if pair, ok := s.cursor.Parent().Node().(*ast.KeyValueExpr); ok {
		return s.info.TypeOf(pair.Key)
	}
	return s.signature.Results().At(s.cursor.ParentEdgeIndex()).Type()
}
