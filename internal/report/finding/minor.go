package finding

// This file recognizes minor needs: those that are probably impossible to meet, or not worth a test. These are guesses from the
// look of the code, often from names alone. So they only lower a finding's rank, and never change a verdict or the score.

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/finding/code"
	"github.com/gomut/gomut/internal/result"
)

// A minorReason says why a need is minor, and is empty for a need that is not. [minorReason.explain] describes each. The values
// go into the IDs of findings, so to change one changes those IDs.
type minorReason string

const (
	wording     minorReason = "wording"
	logging     minorReason = "logging"
	sideResult  minorReason = "side-result"
	tuning      minorReason = "tuning"
	locking     minorReason = "locking"
	shortcut    minorReason = "shortcut"
	environment minorReason = "environment"
	discarded   minorReason = "discarded"
	noEffect    minorReason = "no-effect"
)

// explain returns the start of the finding's message, which a function's name completes, and the reason for its low priority.
func (m minorReason) explain() (what, why string) {
	switch m {
	case wording:
		return "No test checks the wording of", "only the wording of messages is at stake"
	case logging:
		return "No test checks what is logged in", "only lines of a log are at stake"
	case sideResult:
		return "No test checks what comes back beside an error in", "callers seldom use the other results of a call that fails"
	case discarded:
		return "No caller uses one of the results of", "no exported function can show a result that all callers discard"
	case tuning:
		return "No test depends on the sizes, delays or metrics in", "capacity hints, delays and metrics change no result"
	case locking:
		return "No test depends on the locking in", "only concurrent calls under -race are likely to show it"
	case shortcut:
		return "No test tells the shortcut from the long way in", "a fast path or a cache gives the same result as the code that it saves"
	case environment:
		return "No test provokes the failure in", "it takes a fault of the system, or the code says that it cannot happen"
	}
	return "No input seems able to show the change in", "the code around it probably leaves no input for which the change shows"
}

// isIncidental reports whether such a need is met at no extra cost by a test that takes its branch anyway. For example, a test
// that provokes an error can as well compare its text. The need then stays in that test's row.
func (m minorReason) isIncidental() bool { return m == wording || m == sideResult }

// whyMinor returns the first reason for which the need is minor, or "" if there is none.
func (n need) whyMinor() minorReason {
	branches := n.branches()
	switch {
	case slices.ContainsFunc(branches, isUntestable):
		return environment
	case n.isContradictory(), n.changesNothing(), slices.ContainsFunc(branches, func(branch code.Branch) bool { return branch.FailedCall().NeverFails() }):
		return noEffect
	case n.node.IsDiscarded():
		return discarded
	case n.isLogging():
		return logging
	case isTuning(n.node), n.onlyAddsCapacity():
		return tuning
	case n.node.Locks():
		return locking
	case n.isShortcut():
		return shortcut
	case n.mutant.Operator == "literal" && isWording(n.node):
		return wording
	case n.isSideResult():
		return sideResult
	}
	return ""
}

// branches returns the need's own branch, and all that control must take to get to the mutant.
func (n need) branches() (branches []code.Branch) {
	if n.branch.At.Valid() {
		branches = append(branches, n.branch)
	}
	for _, guard := range n.node.Guards() {
		branches = append(branches, guard.Branch)
	}
	return branches
}

var cannotHappen = regexp.MustCompile(`(?i)\b((should|can|must|will|could) ?(never|not|n't)|can't|won't|never) (ever )?(happens?|occurs?|be reached|get here|fails?)\b|unreachable|impossible`)

// isUntestable reports whether a test probably cannot make control take the branch. Either the branch only fails, and a comment
// or its message says that this cannot happen. Or it handles the error of an imported function that no argument can make fail,
// such as os.Getwd() or rand.Read(b).
func isUntestable(branch code.Branch) bool {
	if branch.Exit().Fails() && cannotHappen.MatchString(branch.Body().Comments()+branch.Exit().Source()) && len(branch.Statements()) == 1 {
		return true
	}
	failed := branch.FailedCall()
	call, ok := failed.Syntax().(*ast.CallExpr)
	return ok && failed.At(call.Fun).IsImported() &&
		(len(call.Args) == 0 || strings.HasPrefix(failed.Callee(), "rand.") || strings.Contains(failed.Source(), "rand.Reader"))
}

// isContradictory reports whether the need asks for an input that the conditions on the way to it rule out.
func (n need) isContradictory() bool {
	constraints := slices.Clone(n.constraints)
	for _, guard := range n.node.Guards() {
		constraints = append(constraints, guard.Constraints()...)
	}
	return code.Contradict(constraints)
}

// changesNothing reports whether the mutant is of a kind that usually behaves as the original does.
func (n need) changesNothing() bool {
	if _, op, _ := n.node.Operands(); op != token.ILLEGAL && n.mutant.Status == result.Survived && n.node.IsFixed() {
		// No input can change these operands, so the tests have seen the only result that the mutant ever gives. If they notice other
		// changes to this expression, they check its result, and so the mutant has probably survived by giving the same one.
		return n.mutant.Reason == result.NotInfected || n.subject.detectsIn(n.node)
	}
	assign, isAssign := n.node.Syntax().(*ast.AssignStmt)
	switch n.mutant.Operator {
	case "statement":
		// The deleted statement assigns a zero value, and in every test the target held that value already.
		return isAssign && n.mutant.Reason == result.NotInfected && n.node.At(assign.Rhs[0]).IsZero()
	case "boundary":
		return isClamp(n.node)
	case "return":
		// An empty slice serves callers as nil does.
		literal, isLiteral := n.node.Syntax().(*ast.CompositeLit)
		return n.mutant.Plain.Text == "nil" && (n.node.IsZero() || isLiteral && code.Is[*ast.ArrayType](n.node.At(literal.Type)) && len(literal.Elts) == 0)
	case "error":
		origin, _ := n.node.Origin()
		return origin.NeverFails() || n.node.NeverFails()
	case "literal":
		_, op, y := n.node.Parent().Operands()
		// If "if x < 0 { x = 0 }" becomes "if x < 1 { x = 0 }", an integer 0 only becomes 0 again.
		isZeroOfClamp := y == n.node && op == token.LSS && n.node.IsZero() && isClamp(n.node.Parent())
		return toleratesIncrement(n.node) || n.isZeroOfBitTest() || isZeroOfClamp
	}
	return false
}

// isClamp reports whether the comparison guards a hand-written min, max or abs, as in "if n > limit { n = limit }". Where the two
// sides are equal the assignment changes nothing, so > and >= behave alike.
func isClamp(comparison code.Node) bool {
	x, _, y := comparison.Operands()
	statements := code.Branch{At: comparison, Holds: true}.Statements()
	if !comparison.IsCondition() || len(statements) != 1 {
		return false
	}
	assign, ok := statements[0].Syntax().(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 {
		return false
	}
	target, value := statements[0].At(assign.Lhs[0]).Source(), statements[0].At(assign.Rhs[0]).Source()
	return target == x.Source() && (value == y.Source() || y.IsZero() && (value == "-"+target || value == "0 - "+target)) || target == y.Source() && value == x.Source()
}

// toleratesIncrement reports whether the literal is an argument to the standard library that can be one larger with the same
// result. That is taken to be so for a -1 that means "no limit", the end of a slice of which only the start is used, the bit size
// 64 of strconv.ParseFloat, and the value of a big.NewInt that is overwritten at once by one of its Set methods.
func toleratesIncrement(literal code.Node) bool {
	outer := literal.Parent()
	slice, isSlice := outer.Syntax().(*ast.SliceExpr)
	call, _ := outer.Parent().Syntax().(*ast.CallExpr)
	switch {
	case !outer.Valid():
		return false
	case outer.Source() == "-1":
		return takesLimit.MatchString(outer.Parent().Callee())
	case isSlice && slice.High == literal.Syntax():
		return takesPrefix.MatchString(outer.Parent().Callee()) && len(call.Args) > 0 && call.Args[0] == slice
	}
	return outer.Callee() == "strconv.ParseFloat" && literal.Source() == "64" ||
		outer.Callee() == "big.NewInt" && strings.HasPrefix(outer.Parent().Name(), "Set")
}

// These match the function of a call as it is written, such as "time.Sleep".
var (
	takesLimit  = regexp.MustCompile(`\.(Replace|Split\w*|FindAll\w*|FormatFloat|AppendFloat|Text)$`)
	takesPrefix = regexp.MustCompile(`Endian\.(Put)?Uint\d+$|^hex\.Encode$`)
	tuningCall  = regexp.MustCompile(`^time\.(Sleep|After|NewTimer|NewTicker|Tick)$|^runtime\.Gosched$|^bufio\.New\w+Size$|\.Grow$|(?i:timer|ticker)\.Stop$|(?i:metric|counter|gauge|histogram|stats).*\.(Inc|Dec|Add|Set|Observe|Record)$`)
	cacheCall   = regexp.MustCompile(`(?i:pool|cache)\w*\.(Put|Store|Add|Set)$`)
	wordingCall = regexp.MustCompile(`^panic$|^flag\.|^fmt\.Print|^log\.`)
)

// isTuning reports whether node is a part of a capacity hint, a delay or a metric.
func isTuning(node code.Node) bool {
	for inner := range node.Call().Outward() {
		if !code.Is[ast.Expr](inner) {
			break
		}
		if tuningCall.MatchString(inner.Callee()) {
			return true
		}
		if outer := inner.Parent(); outer.Callee() == "make" {
			args := outer.Syntax().(*ast.CallExpr).Args
			return outer.At(args[len(args)-1]) == inner && (len(args) == 3 || code.Is[*ast.MapType](outer.At(args[0])))
		}
	}
	return false
}

// onlyAddsCapacity reports whether the mutant is a survivor that only enlarges a size given to make: either a computed size, as
// in make([]int, n+1), or the buffer of a buffered channel.
func (n need) onlyAddsCapacity() bool {
	if n.mutant.Operator != "literal" || n.mutant.Status != result.Survived {
		return false
	}
	call := n.node.Parent()
	if _, op, _ := call.Operands(); op == token.ADD || op == token.MUL {
		return call.Parent().Callee() == "make"
	}
	return call.Callee() == "make" && !n.node.IsZero() && code.Is[*ast.ChanType](call.At(call.Syntax().(*ast.CallExpr).Args[0]))
}

// isLogging reports whether the mutant lies in a statement that logs, or in a condition that decides nothing else.
func (n need) isLogging() bool {
	stmt, _ := code.Enclosing[ast.Stmt](n.node)
	if ifStmt, ok := stmt.Syntax().(*ast.IfStmt); ok && ifStmt.Else == nil && len(ifStmt.Body.List) == 1 {
		stmt = stmt.At(ifStmt.Body.List[0])
	}
	return stmt.OnlyLogs()
}

// isShortcut reports whether the mutant only turns off an optimization, such as a cache, an early return or the break that ends a
// search. Except for a cache, which is known by its name, tests must have run the mutant and seen the same outcome.
func (n need) isShortcut() bool {
	m := n.mutant
	switch {
	case cacheCall.MatchString(n.node.Call().Callee()):
		return true
	case m.Reason != result.NotCaught:
		return false
	case m.Operator == "branch":
		// The break follows only assignments of constants, as in "found = true; break".
		// If the loop went on, it would at most assign them again.
		statements := n.branch.Statements()
		return m.Plain.Text == "continue" && len(statements) > 1 && !slices.ContainsFunc(statements[:len(statements)-1], func(stmt code.Node) bool {
			assign, ok := stmt.Syntax().(*ast.AssignStmt)
			return !ok || assign.Tok != token.ASSIGN || stmt.At(assign.Rhs[0]).Constant() == nil
		})
	case m.Operator != "condition":
		return false
	case n.branch.Holds:
		// The mutant never takes an early return. Tests detect every change to that return, so they check its result, and the
		// code after it must have given the same result.
		exit := n.branch.Exit()
		return code.Is[*ast.ReturnStmt](exit) && !exit.Fails() && n.subject.detectsAllIn(n.branch.Body())
	}
	// The mutant always runs the body of "if flag { ... }". Tests detect changes to that body, so it matters when the flag is
	// set, and it seems to do no harm when the flag is not.
	taken := n.branch.Opposite()
	return n.branch.Flag().Valid() && !n.branch.Body().Valid() && !taken.Exit().Valid() && n.subject.detectsIn(taken.Body())
}

// spreadShortcuts extends the reason shortcut from the condition of "if flag { ... }" to the survivors in the code that sets the
// flag. If the flag only saves work, no test can notice a mutant that sets it more often than is needed.
func spreadShortcuts(needs []need) {
	for _, skip := range needs {
		if skip.minorReason != shortcut || skip.mutant.Operator != "condition" || !skip.branch.Flag().Valid() {
			continue
		}
		for i, n := range needs {
			stmt, _ := code.Enclosing[*ast.AssignStmt](n.node)
			if statements := (code.Branch{At: n.branch.At, Holds: true}).Statements(); !stmt.Valid() && len(statements) == 1 {
				stmt = statements[0]
			}
			if n.mutant.Reason == result.NotCaught && stmt.Valid() && stmt.Assigns(skip.branch.Flag()) {
				needs[i].minorReason = shortcut
			}
		}
	}
}

// isWording reports whether node is a string literal that only people read, such as the text of an error, a panic or a log line.
func isWording(node code.Node) bool {
	literal, ok := node.Syntax().(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return false
	}
	for outer := range node.Outward() {
		if !code.Is[ast.Expr](outer) {
			break
		}
		if outer.MakesError() || wordingCall.MatchString(outer.Callee()) || strings.HasPrefix(outer.Callee(), "fmt.Fprint") && strings.Contains(outer.Source(), "os.Stderr") {
			return true
		}
	}
	return false
}

// isSideResult reports whether the mutant changes a value that is returned beside an error, such as the 0 of "return 0, err".
// Callers seldom look at such a value. They do act on the false of "return false, err", so that one is worth a test.
func (n need) isSideResult() bool {
	stmt, _ := code.Enclosing[*ast.ReturnStmt](n.node)
	failure := stmt.ReturnedError()
	return n.node.Parent() == stmt && failure.Valid() && failure != n.node && n.mutant.Operator != "error" && n.node.Source() != "false"
}
