package code

// This file says what statements do, in clauses that can follow "check that".

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// IsPanic reports whether the statement n is a call of panic.
func (n Node) IsPanic() bool {
	stmt, ok := n.Syntax().(*ast.ExprStmt)
	return ok && n.At(stmt.X).Callee() == "panic"
}

// Fails reports whether the statement n panics or returns an error.
func (n Node) Fails() bool { return n.IsPanic() || n.ReturnedError().Valid() }

// ReturnedError returns the last result of the return statement n if that is an error which seems not to be nil. Otherwise it
// returns the zero Node, as for "return f()", where f may well succeed.
func (n Node) ReturnedError() Node {
	stmt, ok := n.Syntax().(*ast.ReturnStmt)
	if !ok || len(stmt.Results) == 0 || !n.canReturnError() {
		return Node{}
	}
	last := n.At(stmt.Results[len(stmt.Results)-1])
	if origin, _ := last.Origin(); origin.Callee() != "" && !origin.MakesError() {
		// A variable that holds a call's error is known not to be nil only under a guard such as "if err != nil".
		for _, guard := range n.Guards() {
			if guard.FailedCall() == origin {
				return last
			}
		}
		return Node{}
	}
	if last.Name() == "nil" || last.Callee() != "" && !last.MakesError() {
		return Node{}
	}
	return last
}

// NeverFails reports whether n calls a function of its own package that has no way to return an error.
func (n Node) NeverFails() bool { return n.neverFails(map[Node]bool{}) }

func (n Node) neverFails(visiting map[Node]bool) bool {
	call, ok := n.Syntax().(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := n.At(call.Fun)
	if selector, ok := callee.Syntax().(*ast.SelectorExpr); ok {
		callee = callee.At(selector.Sel)
	}
	function := n.pkg.functions[callee.object()]
	if !function.Valid() || visiting[function] {
		return false
	}
	visiting[function] = true
	defer delete(visiting, function)
	for stmt := range function.Within() {
		syntax, ok := stmt.Syntax().(*ast.ReturnStmt)
		if owner, _ := stmt.function(); !ok || owner != function {
			continue
		}
		if len(syntax.Results) == 0 {
			return false
		}
		last := stmt.At(syntax.Results[len(syntax.Results)-1])
		if origin, _ := last.Origin(); last.Name() != "nil" && !last.neverFails(visiting) && !origin.neverFails(visiting) {
			return false
		}
	}
	return true
}

// canReturnError reports whether the last result of the function around n has the type error.
func (n Node) canReturnError() bool {
	_, signature := n.function()
	if signature == nil || signature.Results.NumFields() == 0 {
		return false
	}
	return types.ExprString(signature.Results.List[len(signature.Results.List)-1].Type) == "error"
}

// function returns the innermost function around n, be it declared or a literal.
func (n Node) function() (Node, *ast.FuncType) {
	for outer := range n.Outward() {
		switch syntax := outer.Syntax().(type) {
		case *ast.FuncLit:
			return outer, syntax.Type
		case *ast.FuncDecl:
			return outer, syntax.Type
		}
	}
	return Node{}, nil
}

// MakesError reports whether n is a call that builds an error from a text or from other errors.
// It goes by the name, since it must also know the constructors of packages that have not been read.
func (n Node) MakesError() bool {
	callee := strings.ToLower(n.Callee())
	name := callee[strings.LastIndexByte(callee, '.')+1:]
	return callee == "errors.new" || strings.HasPrefix(callee, "errors.wrap") || name == "errorf" ||
		strings.Contains(name, "err") && (strings.HasPrefix(name, "new") || strings.HasPrefix(name, "wrap") || strings.HasPrefix(name, "make"))
}

// isError reports whether n is a name for an error. The result of an imported function has no known type, so the name decides.
func (n Node) isError() bool {
	if object := n.object(); object != nil && object.Type() == types.Universe.Lookup("error").Type() {
		return true
	}
	name := n.Name()
	return strings.HasPrefix(name, "err") || strings.HasPrefix(name, "Err") || strings.HasSuffix(name, "Err")
}

// isPassedOn reports whether n is a variable that holds the error of an earlier call.
func (n Node) isPassedOn() bool {
	origin, _ := n.Origin()
	return n.isError() && (n.IsLocal() || origin.Callee() != "")
}

// Effect says what the statement n does. It is empty for a statement that only holds others.
func (n Node) Effect() string {
	switch stmt := n.Syntax().(type) {
	case *ast.ReturnStmt:
		return n.returnText(stmt)
	case *ast.AssignStmt:
		return n.assignmentText(stmt)
	case *ast.IncDecStmt:
		return n.At(stmt.X).Quoted() + choose(stmt.Tok == token.INC, " goes up by one", " goes down by one")
	case *ast.BranchStmt:
		return choose(stmt.Tok == token.CONTINUE, "the loop skips this element and goes on", n.Quoted()+" takes effect")
	case *ast.DeferStmt:
		return n.At(stmt.Call).Quoted() + " has run by the end"
	case *ast.ExprStmt:
		if !n.IsPanic() {
			return n.Quoted() + " takes effect"
		}
		if args := ast.Unparen(stmt.X).(*ast.CallExpr).Args; len(args) == 1 {
			return "it panics with " + n.At(args[0]).errorText()
		}
	case *ast.SendStmt, *ast.GoStmt:
		return n.Quoted() + " takes effect"
	}
	return ""
}

func (n Node) assignmentText(stmt *ast.AssignStmt) string {
	target, value := n.At(stmt.Lhs[0]), n.At(stmt.Rhs[0])
	call, isCall := value.Syntax().(*ast.CallExpr)
	switch {
	case isCall && value.Callee() == "append" && len(call.Args) == 2 && n.At(call.Args[0]).Source() == target.Source():
		return n.At(call.Args[1]).Quoted() + " is added to " + target.Quoted()
	case n.WritesState() && stmt.Tok == token.ASSIGN && len(stmt.Rhs) == 1:
		return target.Quoted() + " is set to " + value.Quoted()
	}
	return "the outcome reflects " + n.Quoted()
}

// returner returns the words for the function that a return at n leaves. In a finding's text, "it" means the declared function,
// so a function literal has to be named as such.
func (n Node) returner() string {
	function, _ := n.function()
	return choose(Is[*ast.FuncLit](function), "the function literal", "it")
}

func (n Node) returnText(stmt *ast.ReturnStmt) string {
	_, signature := n.function()
	subject := n.returner()
	var results []string
	for _, e := range stmt.Results {
		switch value := n.At(e); {
		case value == n.ReturnedError(), value.isPassedOn() && n.canReturnError():
			results = append(results, value.errorText())
		case Is[*ast.FuncLit](value):
			results = append(results, "a function that works when it is called")
		case value.Name() == "nil" && n.canReturnError() && len(results) == len(stmt.Results)-1:
			results = append(results, "no error")
		default:
			results = append(results, value.Quoted())
		}
	}
	switch {
	case len(results) == 0:
		return subject + " returns without doing the rest"
	case len(stmt.Results) == 1 && n.At(stmt.Results[0]).Callee() != "" && !n.Fails() && n.canReturnError():
		return subject + " returns " + choose(signature.Results.NumFields() > 1, "the results of ", "the error of ") + results[0] + ", both when that fails and when it does not"
	}
	if len(results) > 1 && results[0] == "`nil`" && n.Fails() {
		results = results[1:] // A nil beside an error goes without saying.
	}
	return subject + " returns " + List(results, "and")
}

// errorText describes an error by what a test can compare: its text and the errors that it wraps.
func (n Node) errorText() string {
	if origin, _ := n.Origin(); origin.MakesError() {
		n = origin
	}
	if n.isPassedOn() {
		return "that error"
	}
	if !n.MakesError() {
		return n.quotedInFull()
	}
	text := "an error"
	var causes []string
	for _, e := range n.Syntax().(*ast.CallExpr).Args {
		switch arg := n.At(e); {
		case Is[*ast.BasicLit](arg) && arg.Source() != `""` && text == "an error":
			text = "the error " + arg.quotedInFull()
		case arg.isError() && (n.Callee() != "fmt.Errorf" || strings.Contains(n.Source(), "%w")):
			causes = append(causes, choose(arg.isPassedOn(), "the cause", arg.Quoted()))
		}
	}
	if len(causes) > 0 {
		text += ", wrapping " + List(causes, "and")
	}
	return text
}

// Outcome says what a test can check to see that control has taken the branch. For a branch without an effect of its own, that is
// mostly that the opposite branch's effect is missing.
func (b Branch) Outcome() string {
	if effect := b.effect(); effect != "" {
		return effect
	}
	switch other := b.Opposite(); {
	case !b.At.IsCondition():
		if Is[*ast.ReturnStmt](b.At.Parent()) {
			return b.At.returner() + " returns " + choose(b.Holds, "true", "false")
		}
	case Is[*ast.ForStmt](b.At.Parent()):
		return choose(b.Holds, "the loop runs that round", "the loop ends there")
	case !b.Holds && other.Exit().Valid() && Is[*ast.ReturnStmt](b.following()):
		return b.following().Effect()
	case other.Exit().Fails():
		return "it succeeds with exactly the right result"
	case other.Exit().Valid():
		return "it does not get to " + other.Exit().heading()
	default:
		for _, stmt := range other.Statements() {
			if !Is[*ast.DeclStmt](stmt) {
				return stmt.heading() + " is skipped"
			}
		}
	}
	return "the outcome is exactly right"
}

// effect says what the branch's body does: the result or panic that it ends in, or else its first statement with an effect.
// Statements that lock or log are passed over, unless there is no other.
func (b Branch) effect() string {
	exit, isReturn := b.Exit().Syntax().(*ast.ReturnStmt)
	if isReturn && len(exit.Results) > 0 || b.Exit().IsPanic() {
		return b.Exit().Effect()
	}
	for _, stmt := range b.Statements() {
		if effect := stmt.Effect(); effect != "" && (!stmt.Locks() && !stmt.OnlyLogs() || len(b.Statements()) == 1) {
			return effect + choose(isReturn && stmt != b.Exit(), " and the rest is skipped", "")
		}
	}
	return ""
}

// following returns the statement after the if statement that b belongs to, or the zero Node if that has an else or comes last.
func (b Branch) following() Node {
	owner := b.At.Parent()
	if stmt, ok := owner.Syntax().(*ast.IfStmt); ok && stmt.Else == nil && Is[*ast.BlockStmt](owner.Parent()) {
		if next, ok := owner.cursor.NextSibling(); ok {
			return Node{owner.pkg, next}
		}
	}
	return Node{}
}

// heading quotes the first line of a statement, which leaves out the blocks in it.
func (n Node) heading() string {
	first, _, _ := strings.Cut(n.Source(), "\n")
	return Quote(strings.TrimSuffix(strings.TrimSpace(first), "{"))
}

// List joins items as a sentence does: "a, b and c".
func List(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}
