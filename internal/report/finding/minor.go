package finding

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/finding/code"
	"github.com/gomut/gomut/internal/result"
)

// A minor is a kind of need that is probably impossible to meet, or not worth a test.
// These are guesses from the look of the code, and so they only lower a rank. The values are part of findings' IDs.
type minor string

const (
	wording     minor = "wording"
	logging     minor = "logging"
	sideResult  minor = "side-result"
	tuning      minor = "tuning"
	locking     minor = "locking"
	shortcut    minor = "shortcut"
	environment minor = "environment"
	discarded   minor = "discarded"
	noEffect    minor = "no-effect"
)

// explain returns what the tests leave open, and why that matters little.
func (m minor) explain() (what, why string) {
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

// isIncidental reports whether such a need costs nothing more once a test takes its way for another reason.
func (m minor) isIncidental() bool { return m == wording || m == sideResult }

func (n need) whyMinor() minor {
	ways := n.ways()
	switch {
	case slices.ContainsFunc(ways, isBeyondTests):
		return environment
	case n.isContradictory(), n.isIdle(), slices.ContainsFunc(ways, func(way code.Way) bool { return way.FailedCall().NeverFails() }):
		return noEffect
	case n.node.IsDiscarded():
		return discarded
	case n.isLogging():
		return logging
	case isTuning(n.node), n.isSpareRoom():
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

// ways returns the need's way, and all that lead to it.
func (n need) ways() (ways []code.Way) {
	if n.way.At.Valid() {
		ways = append(ways, n.way)
	}
	for _, guard := range n.node.Guards() {
		ways = append(ways, guard.Way)
	}
	return ways
}

var cannotHappen = regexp.MustCompile(`(?i)\b((should|can|must|will|could) ?(never|not|n't)|can't|won't|never) (ever )?(happens?|occurs?|be reached|get here|fails?)\b|unreachable|impossible`)

// isBeyondTests reports whether the code declares the way impossible, or it takes the failure of a call that has no input to spoil.
func isBeyondTests(way code.Way) bool {
	if way.Exit().Fails() && cannotHappen.MatchString(way.Branch().Comments()+way.Exit().Source()) && len(way.Statements()) == 1 {
		return true
	}
	failed := way.FailedCall()
	call, ok := failed.Syntax().(*ast.CallExpr)
	return ok && failed.At(call.Fun).IsImported() &&
		(len(call.Args) == 0 || strings.HasPrefix(failed.Callee(), "rand.") || strings.Contains(failed.Source(), "rand.Reader"))
}

// isContradictory reports whether the need asks for an input that the conditions on the way to it rule out.
func (n need) isContradictory() bool {
	claims := slices.Clone(n.claims)
	for _, guard := range n.node.Guards() {
		claims = append(claims, guard.Claims()...)
	}
	return code.Contradict(claims)
}

// isIdle reports whether the change is one of those that usually leave the program as it is.
func (n need) isIdle() bool {
	if _, op, _ := n.node.Operands(); op != token.ILLEGAL && n.mutant.Status == result.Survived && n.node.IsFixed() {
		// No input can change these operands, so the tests have seen the only result that the mutant ever gives. If they notice other
		// changes to this expression, they check its result, and so the mutant has probably survived by giving the same one.
		return n.mutant.Reason == result.NotInfected || n.subject.detectsIn(n.node)
	}
	assign, isAssign := n.node.Syntax().(*ast.AssignStmt)
	switch n.mutant.Operator {
	case "statement":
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
		return isSlack(n.node) || n.asksMaskForOne() || y == n.node && op == token.LSS && n.node.IsZero() && isClamp(n.node.Parent())
	}
	return false
}

// isClamp reports whether the comparison only chooses between its own two sides, as in min, max and abs, which agree at the boundary.
func isClamp(comparison code.Node) bool {
	x, _, y := comparison.Operands()
	statements := code.Way{At: comparison, Holds: true}.Statements()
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

// isSlack reports whether the literal is an argument, for the standard library, for which the next number does as well:
// a -1 that stands for no limit, the 64 that asks for a float64, or the end of a slice of which only the start is used.
func isSlack(literal code.Node) bool {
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
	return outer.Callee() == "strconv.ParseFloat" || outer.Callee() == "big.NewInt" && strings.HasPrefix(outer.Parent().Name(), "Set")
}

var (
	takesLimit  = regexp.MustCompile(`\.(Replace|Split\w*|FindAll\w*|FormatFloat|AppendFloat|Text)$`)
	takesPrefix = regexp.MustCompile(`Endian\.(Put)?Uint\d+$|^hex\.Encode$`)
	tuningCall  = regexp.MustCompile(`^time\.(Sleep|After|NewTimer|NewTicker|Tick)$|^runtime\.Gosched$|^bufio\.New\w+Size$|\.Grow$|(?i:timer|ticker)\.Stop$|(?i:metric|counter|gauge|histogram|stats).*\.(Inc|Dec|Add|Set|Observe|Record)$`)
	cacheCall   = regexp.MustCompile(`(?i:pool|cache)\w*\.(Put|Store|Add|Set)$`)
	wordingCall = regexp.MustCompile(`^panic$|^flag\.|^fmt\.Print|^log\.`)
)

// isTuning reports whether node is a part of a capacity, a delay or a metric.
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

// isSpareRoom reports whether the mutant only adds to a size given to make that is computed or is that of a channel.
func (n need) isSpareRoom() bool {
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
	if branch, ok := stmt.Syntax().(*ast.IfStmt); ok && branch.Else == nil && len(branch.Body.List) == 1 {
		stmt = stmt.At(branch.Body.List[0])
	}
	return stmt.OnlyLogs()
}

// isShortcut reports whether the mutant only makes the code do work that it would have saved, and tests have seen the same outcome.
func (n need) isShortcut() bool {
	m := n.mutant
	switch {
	case cacheCall.MatchString(n.node.Call().Callee()):
		return true
	case m.Reason != result.NotCaught:
		return false
	case m.Operator == "branch":
		// A search sets a flag and stops. If it went on, it would at most set the flag again.
		statements := n.way.Statements()
		return m.Plain.Text == "continue" && len(statements) > 1 && !slices.ContainsFunc(statements[:len(statements)-1], func(stmt code.Node) bool {
			assign, ok := stmt.Syntax().(*ast.AssignStmt)
			return !ok || assign.Tok != token.ASSIGN || stmt.At(assign.Rhs[0]).Constant() == nil
		})
	case m.Operator != "condition":
		return false
	case n.way.Holds:
		// An early return is never taken. Tests pin down its result, and the code after it gives the same.
		exit := n.way.Exit()
		return code.Is[*ast.ReturnStmt](exit) && !exit.Fails() && n.subject.pinsDown(n.way.Branch())
	}
	// A branch is always taken that a flag would have skipped, and tests pin down what it does when it is needed.
	taken := n.way.Opposite()
	return n.way.Flag().Valid() && !n.way.Branch().Valid() && !taken.Exit().Valid() && n.subject.detectsIn(taken.Branch())
}

// spreadShortcuts extends a shortcut to the code that sets its flag: tests pass whatever the flag is set to, as long as it is set when needed.
func spreadShortcuts(needs []need) {
	for _, skip := range needs {
		if skip.minor != shortcut || skip.mutant.Operator != "condition" || !skip.way.Flag().Valid() {
			continue
		}
		for i, n := range needs {
			stmt, _ := code.Enclosing[*ast.AssignStmt](n.node)
			if statements := (code.Way{At: n.way.At, Holds: true}).Statements(); !stmt.Valid() && len(statements) == 1 {
				stmt = statements[0]
			}
			if n.mutant.Reason == result.NotCaught && stmt.Valid() && stmt.Assigns(skip.way.Flag()) {
				needs[i].minor = shortcut
			}
		}
	}
}

// isWording reports whether node is a text that only people read.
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

// isSideResult reports whether the mutant changes a value that is returned beside an error.
func (n need) isSideResult() bool {
	stmt, _ := code.Enclosing[*ast.ReturnStmt](n.node)
	failure := stmt.ReturnedError()
	return n.node.Parent() == stmt && failure.Valid() && failure != n.node && n.mutant.Operator != "error" && n.node.Source() != "false"
}
