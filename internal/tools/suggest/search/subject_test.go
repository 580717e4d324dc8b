package search

import (
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

func TestACallThroughAnInterfaceTestsTheMethodOfItsReceiver(t *testing.T) {
	const source = `package p

type Shape interface{ Area() int }
type Square struct{}

func (Square) Area() int { return 1 }
func Any() Shape         { return Square{} }
`
	c := testCatalog(t, source)
	typeOf := func(name string) *catalog.Type {
		return c.Types[slices.IndexFunc(c.Types, func(t *catalog.Type) bool { return t.Go.String() == "x.y/p."+name })]
	}
	program := value{Kind: executor.Call, Func: typeOf("Shape").Users[0].Index, Items: []value{{Kind: executor.Struct, Type: typeOf("Square").Index}}}
	if subject := SubjectOf(c, program); subject == nil || subject.Declaration.Syntax.Name.Name != "Area" {
		t.Errorf("got the subject %+v, want Square.Area", subject)
	}
}
