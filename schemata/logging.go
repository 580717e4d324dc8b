package schemata

import (
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// isInLogging reports whether the mutant changes nothing but a call that only logs.
func (m *mutant) isInLogging() bool {
	var body []ast.Stmt
	switch n := m.ast().(type) {
	case *ast.BlockStmt:
		body = n.List
	case *ast.CaseClause:
		body = n.Body
	}
	if len(body) > 0 {
		return !slices.ContainsFunc(body, func(stmt ast.Stmt) bool { return !m.onlyLogs(stmt) })
	}
	stmt := m.cursor
	for stmt.Node() != m.syntax {
		if stmt, ok := stmt.Node().(ast.Stmt); ok {
			return m.onlyLogs(stmt)
		}
		stmt = stmt.Parent()
	}
	return false
}

func (f *file) onlyLogs(stmt ast.Stmt) bool {
	name := f.calleeName(callOf(stmt))
	matches := func(pattern string) bool {
		ok, _ := path.Match(pattern, name)
		return ok
	}
	return name != "" && (isStandardLogging(name) || slices.ContainsFunc(f.loggingCalls, matches))
}

// isStandardLogging reports whether name, as calleeName returns it, is a logging function of package log or log/slog. Fatal
// and Panic do not count, since they do more than log.
func isStandardLogging(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	switch owner, method := name[:dot], name[dot+1:]; owner {
	case "log", "log.Logger":
		return strings.HasPrefix(method, "Print")
	case "log/slog", "log/slog.Logger":
		return slices.Contains([]string{"Debug", "Info", "Warn", "Error", "Log", "LogAttrs"}, strings.TrimSuffix(method, "Context"))
	}
	return false
}

// calleeName returns "import/path.Func" or "import/path.Type.Method", or "" if call is neither.
func (p *Package) calleeName(call *ast.CallExpr) string {
	if call == nil {
		return ""
	}
	fn, ok := typeutil.Callee(p.info, call).(*types.Func)
	if !ok || fn.Pkg() == nil {
		return ""
	}
	if recv := receiverName(fn); recv != "" {
		return fn.Pkg().Path() + "." + recv + "." + fn.Name()
	}
	return fn.Pkg().Path() + "." + fn.Name()
}
