package search

import (
	"slices"
	"testing"
)

func TestAWrapperIsHeldToTheExamplesOfWhatItWraps(t *testing.T) {
	g := withVersions(t)
	if g.doubtsOfInput(g.callOf("MustParse", "4.5"), false) != 0 || g.doubtsOfInput(g.callOf("MustParse", "4-5"), false) == 0 {
		t.Error("MustParse does not share the idiom of Parse")
	}
	if g.doubtsOfInput(g.callOf("unused", "4-5"), false) != 0 {
		t.Error("a function that wraps nothing has got an idiom")
	}
}

func TestShrinkingTriesTheWrappedFunction(t *testing.T) {
	g := newGenerator(testCatalog(t, `package p

func Parse(text string) int   { return len(text) }
func parseAny(source any) int { switch v := source.(type) { case []byte: return Parse(string(v)) }; return 0 }
func ParseBytes(b []byte) int { return parseAny(b) }
func Tail(b []byte) int       { return Parse(string(b[1:])) }
`), Seeds{}, 1, false)
	for name, want := range map[string]bool{"ParseBytes": true, "Tail": false} {
		program := g.callOf(name, "abc")
		program.Items[0].Type = g.Funcs[program.Func].Params[0]
		isDirect := func(v value) bool { return keyOf(v) == keyOf(g.callOf("Parse", "abc")) }
		if got := slices.ContainsFunc(g.simpler(program, nil), isDirect); got != want {
			t.Errorf("%s is shrunk to Parse: %t, want %t", name, got, want)
		}
	}
}

func TestAnArgumentThatIsPassedAgainIsNoFurtherExample(t *testing.T) {
	var same, different []value
	for i := range enoughExamples {
		same, different = append(same, literal("a")), append(different, literal(string(rune('a'+i))))
	}
	if areEnough(same) || !areEnough(different) {
		t.Error("only the different ones should be enough")
	}
}
