package proof

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// proveNoLimit proves a mutant of a negative count, for the functions of the standard library
// whose documentation says that every negative count means "all":
//
//	strings.Replace(s, old, new, -1)  =>  strings.Replace(s, old, new, -2)
func proveNoLimit(s *site) string {
	literal, isLiteral := s.node.(*ast.BasicLit)
	minus, isUnary := s.cursor.Parent().Node().(*ast.UnaryExpr)
	if !isLiteral || !isUnary || minus.Op != token.SUB || literal.Value != "1" {
		return ""
	}
	call, ok := s.cursor.Parent().Parent().Node().(*ast.CallExpr)
	if !ok || call.Args[len(call.Args)-1] != minus {
		return ""
	}
	callee := typeutil.StaticCallee(s.info, call)
	if callee == nil || !endsWithCount(callee.FullName()) {
		return ""
	}
	return fmt.Sprintf("%s takes every negative count to mean no limit", callee.Name())
}

func endsWithCount(function string) bool {
	return strings.HasPrefix(function, "(*regexp.Regexp).FindAll") || slices.Contains([]string{
		"(*regexp.Regexp).Split", "strings.Replace", "strings.SplitN", "strings.SplitAfterN", "bytes.Replace", "bytes.SplitN", "bytes.SplitAfterN",
	}, function)
}
