package tables

import (
	"go/importer"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/schemata"
)

const source = `package p

import "errors"

const Dozen = 12

var ErrNegative = errors.New("a negative count")

func Repeat(text string, n int) (string, error) { return "", nil }
`

func testCatalog(t *testing.T) *catalog.Catalog {
	t.Helper()
	c, err := catalog.New(schemata.Input{ImportPath: "x.y/p", Importer: importer.Default(), Sources: []schemata.Source{{Path: "p.go", Text: []byte(source)}}}, catalog.Options{Module: "x.y/p"})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func find(c *catalog.Catalog, declarations string) []*Table {
	return Find(c, map[string][]byte{"p_test.go": []byte("package p\n" + declarations)})
}

func TestRowsThatAreWrittenAlikeMakeOneTable(t *testing.T) {
	tables := find(testCatalog(t), `func TestA() { _ = []row{
	{in: []byte("a"), n: Dozen / 8.0, err: nil},
	{in: []byte("b"), limit: other},
	{in: []byte("c" + "d"),  n: -1, err: p.ErrNegative},
} }`)
	if len(tables) != 2 {
		t.Fatalf("found %d tables, want 2", len(tables))
	}
	if got, want := strings.Join(tables[0].Frame, "_"), "{in: []byte(_),  n: _, err: _}"; got != want {
		t.Errorf("the frame is %q, want %q", got, want)
	}
	want := [][]cell{{{text, "a"}, {number, "3/2"}, {sentinel, "nil"}}, {{text, "cd"}, {number, "-1"}, {sentinel, "ErrNegative"}}}
	if !slices.EqualFunc(tables[0].rows, want, slices.Equal) {
		t.Errorf("the rows are %v, want %v", tables[0].rows, want)
	}
}

func TestOnlyWhatCanTakeALineAndIsUsedByATestIsATable(t *testing.T) {
	c := testCatalog(t)
	for declarations, want := range map[string]int{
		"func TestA() { _ = []int{\n1,\n} }":                                      1,
		"func TestA() { _ = []int{1,\n2,\n} }":                                    0,
		"func TestA() { _ = []int{\n1,\n2} }":                                     0,
		"func TestA() { _ = T{\nName: 1,\n} }":                                    0,
		"func TestA() { _ = []T{\n{1, /* why */ 2},\n} }":                         0,
		"func BenchmarkA() { _ = []int{\n1,\n} }":                                 0,
		"var all = []int{\n1,\n}":                                                 0,
		"var all = []int{\n1,\n}\nfunc use() { _ = all }\nfunc TestA() { use() }": 1,
		"func TestA() { _ = []int{\n1,\n":                                         0,
	} {
		if got := len(find(c, declarations)); got != want {
			t.Errorf("found %d tables, want %d, in:\n%s", got, want, declarations)
		}
	}
}

func TestNewRowsGoToTheEndOfAParagraph(t *testing.T) {
	c := testCatalog(t)
	for marked, standsApart := range map[string]bool{
		"\t1,\n\t2,\n|":                        false,
		"\t1,\n\tf(2),\n|\n\tf(3),\n":          false,
		"\t1, // one\r\n|\r\n\tf(3),\r\n":      true,
		"\t1,\n\t/* a\n\n\tb */\n\tf(3),\n|":   true,
		"\t\"a\": 1,\n\t\"b\": 2,\n|":          true,
		"\t1,\n\tf(`a\n\nb`),\n\tf(`c`),\n|  ": false,
	} {
		file := "func TestA() { _ = T{\n" + marked + "} }"
		table := find(c, strings.Replace(file, "|", "", 1))[0]
		if want := len("package p\n") + strings.Index(file, "|"); table.End != want || table.StandsApart != standsApart || table.Indent != "\t" {
			t.Errorf("%q: got offset %d, apart %t and indent %q; want %d and %t", marked, table.End, table.StandsApart, table.Indent, want, standsApart)
		}
	}
}
