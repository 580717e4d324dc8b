package search

import (
	"maps"
	"slices"
	"testing"
)

func TestThePartsOfAText(t *testing.T) {
	for text, want := range map[string][]string{
		"plain":           nil,
		`{"a":[1,2]}`:     {"1", "2", `"a":[1,2]`, "[1,2]"},
		`["a,b","c]\""]`:  {`"a,b"`, `"c]\""`},
		`f(x, \) ) a, b:`: {"x", ` \) `},
	} {
		spans, isBalanced := partsOf(text)
		var got []string
		for _, s := range spans {
			got = append(got, text[s.from:s.to])
		}
		if !isBalanced || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %t, want %q", text, got, isBalanced, want)
		}
	}
	for _, text := range []string{"[1", "1]", "[(])", `"a`, `[\]`} {
		if _, isBalanced := partsOf(text); isBalanced {
			t.Errorf("%s is taken as balanced", text)
		}
	}
}

func TestTheFormOfSomeExamples(t *testing.T) {
	for _, c := range []struct {
		examples []string
		want     form
	}{
		{nil, balancedForm},
		{[]string{"1", "2"}, balancedForm},
		{[]string{"[1]", `{"a":1}`, "oops"}, jsonForm},
		{[]string{"a(", "b)", "c"}, anyForm},
	} {
		if got := formOf(c.examples); got != c.want {
			t.Errorf("%q: got form %d, want %d", c.examples, got, c.want)
		}
	}
}

func TestFewerPartsKeepAListWhole(t *testing.T) {
	want := []string{"[7,8]", "[ 8]", "[1, 8]", "7", "[7]", "[7]", "[7,1]", "8", "[8]"}
	if got := withFewerParts("[7, 8]"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAConstantOfTheCodeIsSwappedForAnother(t *testing.T) {
	g, got := testGenerator(t), map[string]bool{}
	g.near = dictionary{texts: []string{"", "<", ">="}}
	for range 100 {
		got[g.swapConstant("a<b<c")] = true
	}
	if texts := slices.Sorted(maps.Keys(got)); !slices.Equal(texts, []string{"a<b<c", "a<b>=c", "a<bc", "a>=b<c", "ab<c"}) {
		t.Errorf("got %q", texts)
	}
}
