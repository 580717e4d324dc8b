package search

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

func TestOnlyEncodedObjectsArePartsOfAToken(t *testing.T) {
	token := "v1." + encode(`{"user":1}`) + ".every." + encode("{no}") + "." + encode("{}")
	var objects []string
	for _, part := range encodedPartsOf(token) {
		objects = append(objects, part.object)
	}
	if want := []string{`{"user":1}`, "{}"}; !slices.Equal(objects, want) {
		t.Errorf("found %q, want %q", objects, want)
	}
}

func TestShrinkingReachesIntoAToken(t *testing.T) {
	texts := withLessEncoded(encode(`{"user":1,"role":"admin"}`) + ".sig")
	for _, object := range []string{"{}", `{"role":"admin"}`} {
		if !slices.Contains(texts, encode(object)+".sig") {
			t.Errorf("no variant holds %s", object)
		}
	}
}

func TestShrinkingEmptiesTheRestOfATokenAtOnce(t *testing.T) {
	token := encode(`{"user":1}`) + "." + encode(`{"role":"admin"}`) + ".c2lnbmF0dXJl"
	if want := encode(`{"user":1}`) + "." + encode("{}") + "."; !slices.Contains(withLessEncoded(token), want) {
		t.Errorf("%s is not among the variants", want)
	}
}

func TestVaryingATokenLeavesItsEncodingIntact(t *testing.T) {
	g, contents := withVersions(t), map[string]bool{}
	for range 50 {
		text, _ := g.varyEncoded(encode(`{"user":1}`) + ".sig")
		content, err := base64.RawURLEncoding.DecodeString(strings.TrimSuffix(text, ".sig"))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		contents[string(content)] = true
	}
	if len(contents) < 10 {
		t.Errorf("50 changes gave only %d contents", len(contents))
	}
}
