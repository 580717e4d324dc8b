package search

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

func encoded(object string) string { return base64.RawURLEncoding.EncodeToString([]byte(object)) }

func TestOnlyEncodedObjectsArePartsOfAToken(t *testing.T) {
	token := "v1." + encoded(`{"user":1}`) + ".every." + encoded("{no}") + "." + encoded("{}")
	var objects []string
	for _, part := range encodedPartsOf(token) {
		objects = append(objects, part.object)
	}
	if want := []string{`{"user":1}`, "{}"}; !slices.Equal(objects, want) {
		t.Errorf("found %q, want %q", objects, want)
	}
}

func TestShrinkingReachesIntoAToken(t *testing.T) {
	texts := withLessEncoded(encoded(`{"user":1,"role":"admin"}`) + ".sig")
	for _, object := range []string{"{}", `{"role":"admin"}`} {
		if !slices.Contains(texts, encoded(object)+".sig") {
			t.Errorf("no variant holds %s", object)
		}
	}
}

func TestVaryingATokenLeavesItsEncodingIntact(t *testing.T) {
	g, contents := withVersions(t), map[string]bool{}
	for range 50 {
		text, _ := g.varyEncoded(encoded(`{"user":1}`) + ".sig")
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
