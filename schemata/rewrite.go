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
		functions    = functions{}
		owners       []string
		declarations []string
	)
	importLive := fmt.Sprintf("; import %s %q", p.added.live, runtimePath)
	for _, f := range p.files {
		r := &rewriter{file: f, copies: copies{}}
		for _, m := range f.mutants {
			w := schemaWriter{r, m, len(out.Sites)}
			if leaveOut[m.id] || m.operator == constantName || mustNotGrow(m.cursor) {
				continue
			}
			hasSchema := m.form != nil && m.form(w) || r.copies.add(m, w.on())
			if !hasSchema {
				continue
			}
			start, end := f.fset.Position(m.evaluationRoot().Node().Pos()), f.fset.Position(extent(m.edits).end)
			out.Sites = append(out.Sites, Site{m.id, m.function, start.Filename, start.Line, end.Line})
			owners = append(owners, fmt.Sprint(functions.owner(r, m.cursor)))
		}
		r.copies.write(r)
		r.countSteps(f.root)
		r.wrap(f.syntax.Name, originalLayer, "", importLive)

		text := strings.TrimPrefix(r.render(span{f.syntax.FileStart, f.syntax.FileEnd}), "\ufeff")
		out.Files[f.index] = []byte(text + "\nvar _ " + p.added.live + ".Site\n")
		declarations = append(declarations, r.declarations...)
	}

	var table strings.Builder
	for _, s := range out.Sites {
		table.WriteString(s.ID[wire.PackageHashLen+1:])
	}
	var registry bytes.Buffer
	fmt.Fprintf(&registry, "package %s%s\n", p.types.Name(), importLive)
	fmt.Fprintf(&registry, "var %s [%d]%s.Site\n", p.added.sites, len(out.Sites), p.added.live)
	fmt.Fprintf(&registry, "var %s [%d]%s.Switch\n", p.added.hot, len(functions)+1, p.added.live)
	fmt.Fprintf(&registry, "var _ = %s.Register(%q, %q, %s[:], %s.Owners{%s}, %s[:])\n",
		p.added.live, IDPrefix(p.path)[:wire.PackageHashLen], table.String(), p.added.sites, p.added.live, strings.Join(owners, ","), p.added.hot)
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
