package schemata

import (
	"fmt"
	"go/ast"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/gomut/gomut/internal/gotool/outline"
)

// flagFunctions makes each function of a file set a flag when it is entered. From the flags, gomut learns which functions a
// verdict rests on (its footing), and so whether the verdict still holds after an edit:
//
//	func F() { … }  =>  func F() { live.Use(&entered[3]); … }
//
// A closure has no flag of its own. It sets that of the function around it, because the test that calls the closure may not
// be the test that called that function to create it.
func (t *tracker) flagFunctions(r *rewriter, root inspector.Cursor) {
	for c := range root.Preorder((*ast.FuncDecl)(nil)) {
		fn := c.Node().(*ast.FuncDecl)
		if fn.Body == nil || forbidsAddedCalls(c) || fn.Recv == nil && (fn.Name.Name == "init" || isCgoFunction(fn.Name.Name)) {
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

// isCgoFunction reports whether a function's name is one that cgo generates. Some of those functions run where no other Go
// code may be called, so none gets a flag.
func isCgoFunction(name string) bool {
	return strings.HasPrefix(name, "_C") || strings.HasPrefix(name, "_cgo")
}

func (t *tracker) enteredName() string { return t.added.prefix + "entered" }

// functionFlags returns the declarations that create the flags and register them. The flags are a slice literal, which the
// compiler lays out statically. So a function can set its flag even if it is called before its package is initialised.
func (t *tracker) functionFlags() string {
	if len(t.functions) == 0 {
		return ""
	}
	return fmt.Sprintf("var %[1]s = %[2]s.Flags{%[3]d: %[2]s.False}\nvar _ = %[2]s.RegisterFunctions(%[4]q, %[5]q, &%[1]s)",
		t.enteredName(), t.added.live, len(t.functions)-1, t.path, strings.Join(t.functions, "\n"))
}
