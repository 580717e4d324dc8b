package search

import (
	"cmp"
	"go/constant"
	"go/types"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// Seeds are what the search starts from, beside the constants in the code.
type Seeds struct {
	Calls []executor.Recorded
	// Texts are the short string literals of the tests, from which new arguments are made. Long has the literals that are long or
	// look like messages, which serve only to learn a parameter's idiom.
	Texts []string
	Long  map[string]bool
	// Uses says how often the tests spell out each of the Texts.
	Uses map[string]int
	// Called has the names that the tests call.
	Called map[string]bool
	// Files maps the content of each of the package's data files to its name, relative to the package's directory.
	Files map[string]string
}

// A dictionary holds constants to put into arguments.
type dictionary struct {
	numbers []string
	texts   []string
}

// dictionaryOf sorts constants into numbers and texts. An integer that is a printable ASCII code counts as both, since it may
// have been written as a character.
func dictionaryOf(constants []constant.Value) (d dictionary) {
	const longestText = 60
	for _, c := range constants {
		switch c.Kind() {
		case constant.String:
			if text := constant.StringVal(c); len(text) <= longestText {
				d.texts = append(d.texts, text)
			}
		case constant.Int:
			d.numbers = append(d.numbers, c.ExactString())
			if n, _ := constant.Int64Val(c); n >= 0 && n < utf8.RuneSelf && (n >= ' ' || n == '\n' || n == '\t' || n == '\r') {
				d.texts = append(d.texts, string(rune(n)))
			}
		case constant.Float:
			if x, _ := constant.Float64Val(c); !math.IsInf(x, 0) {
				d.numbers = append(d.numbers, strconv.FormatFloat(x, 'g', -1, 64))
			}
		default:
		}
	}
	slices.Sort(d.numbers)
	slices.Sort(d.texts)
	return dictionary{slices.Compact(d.numbers), slices.Compact(d.texts)}
}

// An inputKey names one parameter of a function, or else a field of a struct. A field has examples of its own, since the texts
// that suit one field of an argument are nonsense in the next.
type inputKey struct {
	declaration *catalog.Declaration
	foreign     *catalog.Func // in place of the declaration, for a function that has none in the package
	index       int
	field       *types.Var
}

// indexSeeds files the recorded arguments by function, by parameter, by field and by type, so that they can be used again. An argument that
// equals the content of a data file becomes a call of os.ReadFile.
func (g *generator) indexSeeds(seeds Seeds) {
	g.texts = seeds.Texts
	reader := slices.IndexFunc(g.Funcs, func(f *catalog.Func) bool { return f.Is("os.ReadFile") })
	seen := map[string]bool{}
	for _, call := range seeds.Calls {
		d := g.Declarations[call.Declaration]
		g.calls[d] = append(g.calls[d], call.Arguments)
		for i := range call.Arguments {
			argument := &call.Arguments[i]
			argument.Walk(func(v *value) {
				if name := seeds.Files[v.Text]; name != "" && reader >= 0 && v.Type == g.Funcs[reader].Results[0] {
					*v = value{Kind: executor.Call, Type: v.Type, Func: reader, Items: []value{{Kind: executor.Literal, Type: executor.StringType, Text: name}}}
				}
			})
			if argument.Kind == executor.Unknown {
				continue
			}
			parameter := inputKey{declaration: d, index: i}
			g.byInput[parameter] = append(g.byInput[parameter], *argument)
			if key := keyOf(*argument); !seen[key] && argument.Kind != executor.Zero {
				seen[key], g.byType[argument.Type] = true, append(g.byType[argument.Type], *argument)
				g.familiar[argument.Text] = g.familiar[argument.Text] || d.Syntax.Name.IsExported()
				argument.Walk(g.indexFields)
			}
		}
	}
}

// indexFields files the fields of a recorded value, if it is a struct.
func (g *generator) indexFields(v *value) {
	for i, name := range v.Fields {
		if field := g.Types[v.Type].Field(name); field.Var != nil && v.Items[i].Kind != executor.Unknown {
			key := inputKey{field: field.Var}
			g.byInput[key] = append(g.byInput[key], v.Items[i])
		}
	}
}

// findUsualMakers chooses one constructor for each type, so that cases tend to make the same calls and can share a table. It
// prefers the fewest results (so no error), then the fewest parameters, then one that wraps no other, and then the one that the
// tests call most.
func (g *generator) findUsualMakers() map[int]*catalog.Func {
	usual := map[int]*catalog.Func{}
	for _, t := range g.Types {
		makers := slices.DeleteFunc(slices.Clone(t.Makers), func(m catalog.Maker) bool {
			return m.Form != catalog.Function || !m.Exported || slices.Contains(m.Params, t.Index)
		})
		if len(makers) > 0 {
			usual[t.Index] = slices.MinFunc(makers, func(a, b catalog.Maker) int {
				return cmp.Or(len(a.Results)-len(b.Results), max(len(a.Params), 1)-max(len(b.Params), 1),
					len(g.wrapped[a.Index])-len(g.wrapped[b.Index]), len(g.calls[b.Declaration])-len(g.calls[a.Declaration]))
			}).Func
		}
	}
	return usual
}
