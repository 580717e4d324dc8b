package schemata

import (
	"fmt"
	"go/ast"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/gomut/gomut/internal/gotool/outline"
)

// flagFunctions makes each function of a file say that it has run, by which the driver knows what a verdict rests on:
//
//	func F() { … }  =>  func F() { live.Use(&entered[3]); … }
//
// A closure sets the flag of the function around it, since it may run in another test than the one that made it.
func (t *tracker) flagFunctions(r *rewriter, root inspector.Cursor) {
	for c := range root.Preorder((*ast.FuncDecl)(nil)) {
		fn := c.Node().(*ast.FuncDecl)
		if fn.Body == nil || mustNotGrow(c) || fn.Recv == nil && (fn.Name.Name == "init" || isToolsFunction(fn.Name.Name)) {
			continue
		}
		flag := fmt.Sprintf("%s.Use(&%s[%d])", t.added.live, t.enteredName(), len(t.functions))
		t.functions = append(t.functions, outline.FunctionName(fn))
		r.enter(fn.Body, trackLayer, flag)
		for closure := range c.Preorder((*ast.FuncLit)(nil)) {
			r.enter(closure.Node().(*ast.FuncLit).Body, trackLayer, flag)
		}
	}
}

// isToolsFunction reports whether cgo has declared a function of this name. Some of those run where no other code may.
func isToolsFunction(name string) bool {
	return strings.HasPrefix(name, "_C") || strings.HasPrefix(name, "_cgo")
}

func (t *tracker) enteredName() string { return t.added.prefix + "entered" }

// functionFlags returns the declarations of the flags. The compiler fills in a slice literal, so
// a function can be called even before its package is initialised.
func (t *tracker) functionFlags() string {
	if len(t.functions) == 0 {
		return ""
	}
	return fmt.Sprintf("var %[1]s = %[2]s.Flags{%[3]d: %[2]s.False}\nvar _ = %[2]s.RegisterFunctions(%[4]q, %[5]q, &%[1]s)",
		t.enteredName(), t.added.live, len(t.functions)-1, t.path, strings.Join(t.functions, "\n"))
}
