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

func encode(content string) string { return base64.RawURLEncoding.EncodeToString([]byte(content)) }

// replacedIn returns the text that a part lies in, with another content for the part.
func (p encodedPart) replacedIn(text, content string) string {
	return text[:p.from] + encode(content) + text[p.to:]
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

// withLessEncoded returns variants of a text in which the content of an encoded part is simpler. A token that is only a little
// shorter reads no better, and is less like the examples. So each variant also comes with as little as possible around the part.
func withLessEncoded(text string) (texts []string) {
	for _, part := range encodedPartsOf(text) {
		for _, content := range slices.Concat([]string{part.object, "{}"}, withFewerParts(part.object), shorterTexts(part.object)) {
			if !json.Valid([]byte(content)) {
				continue
			}
			texts = append(texts, part.replacedIn(text, content))
			for _, rest := range []string{"", "a"} { // The second is no valid base64, which may be the point.
				texts = append(texts, emptied(text[:part.from], rest)+encode(content)+emptied(text[part.to:], rest))
			}
		}
	}
	return texts
}

var longRun = regexp.MustCompile(`[\w-]{8,}`)

// emptied returns a text with an empty object in each encoded part, and with rest in place of any other long run of base64.
func emptied(text, rest string) string {
	return longRun.ReplaceAllStringFunc(text, func(run string) string {
		if len(encodedPartsOf(run)) > 0 {
			return encode("{}")
		}
		return rest
	})
}
