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
	// Registry is an extra file that declares the mutants' switches and registers them with the run-time support. It must
	// come first in the compiler's arguments, so that it is initialised before the user's code.
	Registry []byte
	// Sites lists the mutants that the schemata hold. The others can only be tested by their patch.
	Sites []Site
	// Tracking is an extra file that announces the package's variables to the run-time support. It must come last in the
	// compiler's arguments. Only [Package.RewriteAndTrack] writes it.
	Tracking []byte
}

// A Site says where the schema of a mutant lies. Its file and lines are those that the compiler would name in an error
// message, so that an error can be traced to the schema that caused it.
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

// rewrite does the work of Rewrite if t is nil, and that of RewriteAndTrack otherwise.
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
			t.trackFile(r)
		}
		if len(r.insertions) == 0 && !slices.Contains(p.files, r.file) {
			continue
		}
		r.wrap(r.file.syntax.Name, originalLayer, "", importLive)
		// The wrapper puts a line directive before this text, and a byte order mark is legal only at the start of a file.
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
		if leaveOut[m.id] || m.operator == constantName || forbidsAddedCalls(m.cursor) {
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
	owners       []string // for each site, the number of the function that holds it; see [functions.owner]
	declarations []string
}

// text returns the source of the registry file. The file registers the mutants in a variable's initialiser that depends on
// nothing of the user's. Since it is the package's first file, that runs before any code that could reach a mutant.
func (reg *registry) text(p *Package, importLive string) []byte {
	// The table holds the part of each ID after the hyphen. These parts have a fixed length, so they need no separator.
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

// forbidsAddedCalls reports whether c is in a function whose directives say that it may run where the stack cannot grow. An
// added call could need more stack, so such a function gets no schemata, step counts or flags.
func forbidsAddedCalls(c inspector.Cursor) bool {
	for fn := range c.Enclosing((*ast.FuncDecl)(nil)) {
		doc := fn.Node().(*ast.FuncDecl).Doc
		return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool {
			return slices.Contains([]string{"//go:nosplit", "//go:norace", "//go:systemstack"}, strings.TrimSpace(c.Text))
		})
	}
	return false
}
