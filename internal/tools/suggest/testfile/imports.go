package testfile

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// imports names the packages that new code in one file refers to.
type imports struct {
	own   *types.Package    // nil in an external test package
	names map[string]string // by path
	// has maps each path that the file already imports to the name in the import spec, or to "" if the spec gives none.
	has      map[string]string
	declared func(name string) bool // reports whether a name is taken at package level
	unusual  map[string]bool        // the paths that need an alias, since their package's name is taken
}

func newImports(file *ast.File, own *types.Package, declared func(string) bool) *imports {
	i := &imports{own: own, names: map[string]string{}, has: map[string]string{}, declared: declared, unusual: map[string]bool{}}
	for _, spec := range file.Imports {
		switch path, _ := strconv.Unquote(spec.Path.Value); {
		case spec.Name == nil:
			i.has[path] = ""
		case spec.Name.Name != "_":
			i.has[path] = spec.Name.Name
		}
	}
	return i
}

// qualify is a [types.Qualifier].
func (i *imports) qualify(pkg *types.Package) string {
	if pkg == i.own {
		return ""
	}
	return i.name(pkg.Path(), pkg.Name())
}

// member returns how the file refers to a member of a package in the standard library.
func (i *imports) member(importPath, name string) string {
	return strings.TrimPrefix(i.name(importPath, path.Base(importPath))+"."+name, ".")
}

// name returns the name by which the file refers to a package, or "" for a dot import. A new import gets the package's usual
// name, with a number added if that is taken.
func (i *imports) name(importPath, usual string) string {
	if name, ok := i.names[importPath]; ok {
		return name
	}
	name, isImported := i.has[importPath]
	switch {
	case name == ".":
		name = ""
	case name != "":
	case isImported:
		name = usual
	default:
		name = usual
		for n := 2; i.isImportName(name) || i.declared(name); n++ {
			name, i.unusual[importPath] = usual+strconv.Itoa(n), true
		}
	}
	i.names[importPath] = name
	return name
}

func (i *imports) isImportName(name string) bool {
	for importPath, given := range i.has {
		if given == name || given == "" && path.Base(importPath) == name {
			return true
		}
	}
	return slices.Contains(slices.Collect(maps.Values(i.names)), name)
}

// isPackageName reports whether a variable of some name could hide a package that the new code needs.
func (i *imports) isPackageName(name string) bool {
	return i.isImportName(name) || slices.Contains(strings.Fields("big bufio bytes context errors filepath fmt http io json os reflect regexp sort strings time url"), name)
}

// missing returns the import specs that some code needs and the file lacks, sorted by path.
func (i *imports) missing(code *ast.File) (specs []string) {
	used := map[string]bool{}
	for node := range ast.Preorder(code) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok {
				used[name.Name] = true
			}
		}
	}
	for _, importPath := range slices.Sorted(maps.Keys(i.names)) {
		if _, isImported := i.has[importPath]; isImported || !used[i.names[importPath]] {
			continue
		}
		spec := strconv.Quote(importPath)
		if i.unusual[importPath] {
			spec = i.names[importPath] + " " + spec
		}
		specs = append(specs, spec)
	}
	return specs
}

func pathOf(spec string) string { return spec[strings.IndexByte(spec, '"'):] }

func isStandard(spec string) bool {
	host, _, _ := strings.Cut(pathOf(spec), "/")
	return !strings.Contains(host, ".")
}

// block returns an import declaration, with the standard library first.
func block(specs []string) string {
	if len(specs) == 1 {
		return "import " + specs[0] + "\n"
	}
	var standard, others string
	for _, spec := range specs {
		if isStandard(spec) {
			standard += "\t" + spec + "\n"
		} else {
			others += "\t" + spec + "\n"
		}
	}
	if standard != "" && others != "" {
		standard += "\n"
	}
	return "import (\n" + standard + others + ")\n"
}

// insertions returns, by offset, the lines that add import specs to a file. It changes none of the file's own lines,
// which is why it does not use astutil: that would turn a single import into a block, and format the whole file.
func insertions(fset *token.FileSet, file *ast.File, specs []string) map[int]string {
	lines, added := fset.File(file.Pos()), map[int]string{}
	lineStart := func(line int) int {
		if line > lines.LineCount() {
			return lines.Size()
		}
		return lines.Offset(lines.LineStart(line))
	}
	after := func(node ast.Node) int { return lineStart(lines.PositionFor(node.End(), false).Line + 1) }
	before := func(spec *ast.ImportSpec) int {
		if spec.Doc != nil {
			return lineStart(lines.PositionFor(spec.Doc.Pos(), false).Line)
		}
		return lineStart(lines.PositionFor(spec.Pos(), false).Line)
	}
	var last ast.Node = file.Name
	var group []*ast.ImportSpec // the specs inside parentheses, between whose lines new ones can go
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
			last = decl
			for _, spec := range decl.Specs {
				if spec := spec.(*ast.ImportSpec); before(spec) > lines.Offset(decl.Pos()) && after(spec) <= lines.Offset(decl.End()) {
					group = append(group, spec)
				}
			}
		}
	}
	if len(group) == 0 && len(specs) > 0 {
		return map[int]string{after(last): "\n" + block(specs)}
	}
	// A new spec goes in order among those of its kind, standard library or not. If there are none, it starts a group.
	var firstOfTheirKind []string
	for _, spec := range specs {
		kin := slices.DeleteFunc(slices.Clone(group), func(other *ast.ImportSpec) bool { return isStandard(other.Path.Value) != isStandard(spec) })
		switch next := slices.IndexFunc(kin, func(other *ast.ImportSpec) bool { return other.Path.Value > pathOf(spec) }); {
		case next >= 0:
			added[before(kin[next])] += "\t" + spec + "\n"
		case len(kin) > 0:
			added[after(kin[len(kin)-1])] += "\t" + spec + "\n"
		default:
			firstOfTheirKind = append(firstOfTheirKind, "\t"+spec+"\n")
		}
	}
	if text := strings.Join(firstOfTheirKind, ""); text != "" && isStandard(firstOfTheirKind[0]) {
		added[before(group[0])] = text + "\n" + added[before(group[0])]
	} else if text != "" {
		added[after(group[len(group)-1])] += "\n" + text
	}
	return added
}
