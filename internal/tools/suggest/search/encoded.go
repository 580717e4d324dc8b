package search

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
)

// Tokens, cookies and cursors often hold JSON in base64. Nearly every change to such a text breaks the encoding or the JSON, so
// the code that reads the fields would never see another value. This file changes what is encoded.

// base64Run matches what may be an encoded object. Its opening brace becomes an e.
var base64Run = regexp.MustCompile(`\be[\w-]{2,}`)

// An encodedPart is a part of a text that holds a JSON object in the base64 of URLs.
type encodedPart struct {
	span
	object string
}

func encodedPartsOf(text string) (parts []encodedPart) {
	for _, at := range base64Run.FindAllStringIndex(text, -1) {
		if object, err := base64.RawURLEncoding.DecodeString(text[at[0]:at[1]]); err == nil && object[0] == '{' && json.Valid(object) {
			parts = append(parts, encodedPart{span{at[0], at[1]}, string(object)})
		}
	}
	return parts
}

// replacedIn returns the text that a part lies in, with another content for the part.
func (p encodedPart) replacedIn(text, content string) string {
	return text[:p.from] + base64.RawURLEncoding.EncodeToString([]byte(content)) + text[p.to:]
}

// varyEncoded changes the content of an encoded part. It reports false if there is none.
func (g *generator) varyEncoded(text string) (string, bool) {
	parts := encodedPartsOf(text)
	if len(parts) == 0 {
		return text, false
	}
	part := pick(g, parts)
	return part.replacedIn(text, g.varyText(part.object)), true
}

// withLessEncoded returns variants of a text in which the content of an encoded part is simpler.
func withLessEncoded(text string) (texts []string) {
	for _, part := range encodedPartsOf(text) {
		for _, content := range slices.Concat([]string{"{}"}, withFewerParts(part.object), shorterTexts(part.object)) {
			if json.Valid([]byte(content)) {
				texts = append(texts, part.replacedIn(text, content))
			}
		}
	}
	return texts
}
