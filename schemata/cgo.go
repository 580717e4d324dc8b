package schemata

import (
	"bytes"
	"go/ast"
	"regexp"
	"strings"
)

// cgoCallTail matches the end of the closure in which cgo wraps a call that passes pointers (see rewriteCall in cmd/cgo).
const cgoCallTail = `_C2?func_(\w+)\([^)]*\); \}(?:\}\(\))?\(\)`

var (
	lineDirective = regexp.MustCompile(` ?/\*line :\d+:\d+\*/`)
	cgoName       = regexp.MustCompile(`\(_C(?:2?func|[ifs]const|macro)_(\w+)\)|\(\*_Cvar_(\w+)\)|_Ctype_(\w+)`)
	cgoCall       = regexp.MustCompile(`func\(\) [^{]*\{ (?:var )?_cgo.*?` + cgoCallTail)
	afterCgoCall  = regexp.MustCompile(`^/\*line :\d+:\d+\*/(` + cgoCallTail + `)`)
)

// isCgoCall reports whether lit is the closure in which cgo wraps a call that passes pointers.
// The user's arguments are reprinted there, so no patch can be located in them.
func (f *file) isCgoCall(lit *ast.FuncLit) bool {
	if !f.fromCgo || len(lit.Body.List) == 0 {
		return false
	}
	first := strings.TrimPrefix(f.source(lit.Body.List[0]), "var ")
	return strings.HasPrefix(first, "_cgo")
}

// cgoOvershoot returns by how much the column that follows the text is too high. The last directive in a
// wrapped call gives the position of the call's end to the closure's tail, and not to what follows it.
func cgoOvershoot(before []byte) int {
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	if match := afterCgoCall.FindSubmatch(line[max(0, bytes.LastIndex(line, []byte("/*line :"))):]); match != nil {
		return len(match[1])
	}
	return 0
}

// undoCgo turns a piece of cgo's output back into what the user may write, less the arguments of wrapped calls.
func undoCgo(text string) string {
	text = cgoCall.ReplaceAllString(lineDirective.ReplaceAllString(text, ""), "C.$1(…)")
	return cgoName.ReplaceAllString(text, "C.$1$2$3")
}
