package schemata

import (
	"bytes"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/gomut/gomut/internal/wire"
)

// Schemata are a package with its mutants compiled in.
type Schemata struct {
	// Files holds the new text of each Source, or nil where it is unchanged. Lines keep their numbers.
	Files [][]byte
	// Registry is one more file, which must come first in the compiler's arguments.
	Registry []byte
	// Sites lists the mutants that the schemata hold. The others can only be tested by their patch.
	Sites []Site
}

// A Site says where the schema of a mutant lies, in the compiler's terms.
type Site struct {
	ID, Function  string
	File          string
	Line, EndLine int
}

// Rewrite returns the package's schemata, less the mutants whose IDs are in leaveOut.
// They import gomut's run-time support by runtimePath, and need language version go1.18 or later.
func (p *Package) Rewrite(runtimePath string, leaveOut map[string]bool) Schemata {
	var (
		out          = Schemata{Files: make([][]byte, p.numSources)}
		natives      = natives{}
		owners       []string
		declarations []string
	)
	importLive := fmt.Sprintf("; import %s %q", liveName, runtimePath)
	for _, f := range p.files {
		l := &loom{file: f, copies: copies{}}
		for _, m := range f.mutants {
			w := weaver{l, m, len(out.Sites)}
			if leaveOut[m.id] || m.operator == constantName || mustNotGrow(m.cursor) {
				continue
			}
			if woven := m.form != nil && m.form(w) || l.copies.add(m, w.on()); !woven {
				continue
			}
			start, end := f.fset.Position(m.evaluationRoot().Node().Pos()), f.fset.Position(extent(m.edits).end)
			out.Sites = append(out.Sites, Site{m.id, m.function, start.Filename, start.Line, end.Line})
			owners = append(owners, fmt.Sprint(natives.owner(l, m.cursor)))
		}
		l.copies.weave(l)
		l.countSteps(f.root)
		l.wrap(f.syntax.Name, nativeLayer, "", importLive)

		text := strings.TrimPrefix(l.render(span{f.syntax.FileStart, f.syntax.FileEnd}), "\ufeff")
		out.Files[f.index] = []byte(text + "\nvar _ " + liveName + ".Site\n")
		declarations = append(declarations, l.declarations...)
	}

	var table strings.Builder
	for _, s := range out.Sites {
		table.WriteString(s.ID[wire.PackageHashLen+1:])
	}
	var registry bytes.Buffer
	fmt.Fprintf(&registry, "package %s%s\n", p.types.Name(), importLive)
	fmt.Fprintf(&registry, "var %s [%d]%s.Site\n", sitesName, len(out.Sites), liveName)
	fmt.Fprintf(&registry, "var %s [%d]%s.Switch\n", hotName, len(natives)+1, liveName)
	fmt.Fprintf(&registry, "var _ = %s.Register(%q, %q, %s[:], %s.Owners{%s}, %s[:])\n",
		liveName, IDPrefix(p.path)[:wire.PackageHashLen], table.String(), sitesName, liveName, strings.Join(owners, ","), hotName)
	fmt.Fprintln(&registry, strings.Join(declarations, "\n"))
	out.Registry = registry.Bytes()
	return out
}

// mustNotGrow reports whether c is in a function that may run where the stack cannot be extended.
func mustNotGrow(c inspector.Cursor) bool {
	for fn := range c.Enclosing((*ast.FuncDecl)(nil)) {
		doc := fn.Node().(*ast.FuncDecl).Doc
		return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool {
			return slices.Contains([]string{"//go:nosplit", "//go:norace", "//go:systemstack"}, strings.TrimSpace(c.Text))
		})
	}
	return false
}
