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
	// Tracking is one more file, which must come last. Only [Package.RewriteAndTrack] writes it.
	Tracking []byte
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
	return p.rewrite(runtimePath, leaveOut, nil)
}

// RewriteAndTrack is [Package.Rewrite] for a test binary that can report what one test leaves behind for the next.
// It may also change test files and generated files, and it fills in [Schemata.Tracking].
func (p *Package) RewriteAndTrack(runtimePath string, leaveOut map[string]bool) Schemata {
	t := &tracker{Package: p}
	out := p.rewrite(runtimePath, leaveOut, t)
	out.Tracking = t.announcement(runtimePath)
	return out
}

// rewrite tracks nothing if t is nil.
func (p *Package) rewrite(runtimePath string, leaveOut map[string]bool, t *tracker) Schemata {
	reg := registry{functions: functions{}}
	rewriters := make([]*rewriter, len(p.all))
	for i, f := range p.all {
		rewriters[i] = &rewriter{file: f, copies: copies{}}
	}
	for _, f := range p.files {
		rewriters[f.index].writeSchemata(&reg, leaveOut)
	}

	importLive := fmt.Sprintf("; import %s %q", p.added.live, runtimePath)
	files := make([][]byte, len(p.all))
	for i, r := range rewriters {
		if t != nil {
			t.survey(r)
		}
		if len(r.insertions) == 0 && !slices.Contains(p.files, r.file) {
			continue
		}
		r.wrap(r.file.syntax.Name, originalLayer, "", importLive)
		// The wrapper puts a line directive first, after which a byte order mark would be an error.
		text := strings.TrimPrefix(r.render(span{r.file.syntax.FileStart, r.file.syntax.FileEnd}), "\ufeff")
		files[i] = []byte(text + "\nvar _ " + p.added.live + ".Site\n") // This keeps the import in use.
	}
	if t != nil {
		reg.declarations = append(reg.declarations, t.functionFlags(), t.testCount())
	}
	return Schemata{Files: files, Registry: reg.text(p, importLive), Sites: reg.sites}
}

// writeSchemata writes the schemata of one file, and adds them to the registry.
func (r *rewriter) writeSchemata(reg *registry, leaveOut map[string]bool) {
	f := r.file
	for _, m := range f.mutants {
		if leaveOut[m.id] || m.operator == constantName || mustNotGrow(m.cursor) {
			continue
		}
		w := schemaWriter{r, m, len(reg.sites)}
		hasSchema := m.form != nil && m.form(w) || r.copies.add(m, w.on())
		if !hasSchema {
			continue
		}
		start, end := f.fset.Position(m.evaluationRoot().Node().Pos()), f.fset.Position(extent(m.edits).end)
		reg.sites = append(reg.sites, Site{m.id, m.function, start.Filename, start.Line, end.Line})
		reg.owners = append(reg.owners, fmt.Sprint(reg.functions.owner(r, m.cursor)))
	}
	r.copies.write(r)
	r.countSteps(f.root)
	reg.declarations = append(reg.declarations, r.declarations...)
}

// A registry collects what goes into the file that declares a package's switches and announces its mutants.
type registry struct {
	sites        []Site
	functions    functions
	owners       []string // for each site, the number of its function
	declarations []string
}

// text returns the file. It registers the mutants in an initialiser that depends on nothing of the user's, so as the
// package's first file it runs before any code that could reach one.
func (reg *registry) text(p *Package, importLive string) []byte {
	var table strings.Builder
	for _, s := range reg.sites {
		table.WriteString(s.ID[wire.PackageHashLen+1:])
	}
	var text bytes.Buffer
	names := p.added
	fmt.Fprintf(&text, "package %s%s\n", p.types.Name(), importLive)
	fmt.Fprintf(&text, "var %s [%d]%s.Site\n", names.sites, len(reg.sites), names.live)
	fmt.Fprintf(&text, "var %s [%d]%s.Switch\n", names.hot, len(reg.functions)+1, names.live)
	fmt.Fprintf(&text, "var _ = %s.Register(%q, %q, %s[:], %s.Owners{%s}, %s[:])\n",
		names.live, IDPrefix(p.path)[:wire.PackageHashLen], table.String(), names.sites, names.live, strings.Join(reg.owners, ","), names.hot)
	fmt.Fprintln(&text, strings.Join(reg.declarations, "\n"))
	return text.Bytes()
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
