package schemata

import (
	"bytes"
	"go/ast"
	"regexp"
	"strings"
)

// For a file that imports "C", the compiler gets cgo's translation, so that is what gets schemata. Patches and descriptions
// must refer to the user's own text, and this file maps the translation back to it. cgo renames C.f to (_Cfunc_f), and wraps
// a call that passes pointers in a closure that checks them.

// cgoCallTail matches the end of the closure in which cgo wraps a call that passes pointers (see rewriteCall in cmd/cgo).
const cgoCallTail = `_C2?func_(\w+)\([^)]*\); \}(?:\}\(\))?\(\)`

var (
	lineDirective = regexp.MustCompile(` ?/\*line :\d+:\d+\*/`)
	cgoName       = regexp.MustCompile(`\(_C(?:2?func|[ifs]const|macro)_(\w+)\)|\(\*_Cvar_(\w+)\)|_Ctype_(\w+)`)
	cgoCall       = regexp.MustCompile(`func\(\) [^{]*\{ (?:var )?_cgo.*?` + cgoCallTail)
	afterCgoCall  = regexp.MustCompile(`^/\*line :\d+:\d+\*/(` + cgoCallTail + `)`)
)

// isCgoCall reports whether lit is the closure in which cgo wraps a call that passes pointers. cgo prints the user's
// arguments anew there, without their positions, so a change to them cannot be located in the user's file.
func (f *file) isCgoCall(lit *ast.FuncLit) bool {
	if !f.fromCgo || len(lit.Body.List) == 0 {
		return false
	}
	first := strings.TrimPrefix(f.source(lit.Body.List[0]), "var ")
	return strings.HasPrefix(first, "_cgo")
}

// cgoOvershoot returns how much to subtract from the column of the position that follows the text before. In a wrapped call,
// cgo puts the directive with the position of the call's end in front of the closure's tail (cgoCallTail), and not behind
// it. So the columns after it, up to the next directive or line, are too high by the length of that tail.
func cgoOvershoot(before []byte) int {
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	if match := afterCgoCall.FindSubmatch(line[max(0, bytes.LastIndex(line, []byte("/*line :"))):]); match != nil {
		return len(match[1])
	}
	return 0
}

// undoCgo turns a piece of cgo's output back into what the user would write, such as C.f for (_Cfunc_f). The arguments of a
// wrapped call cannot be recovered, and become an ellipsis.
func undoCgo(text string) string {
	text = cgoCall.ReplaceAllString(lineDirective.ReplaceAllString(text, ""), "C.$1(…)")
	return cgoName.ReplaceAllString(text, "C.$1$2$3")
}
