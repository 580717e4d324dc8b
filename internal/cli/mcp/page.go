package mcp

import (
	"cmp"
	"strings"
)

const (
	// These are the default and the largest number of items in one page of a list.
	usualPage, largestPage = 10, 50
	// textPage is the most bytes in one page of a text.
	textPage = 6000
)

// page returns part of a list, and the offset of the next part, which is zero after the last.
func page[T any](items []T, offset, limit int) (part []T, next int) {
	first := min(max(offset, 0), len(items))
	end := min(first+min(cmp.Or(max(limit, 0), usualPage), largestPage), len(items))
	if end < len(items) {
		next = end
	}
	return items[first:end], next
}

// pageOfText is like page for a text, with offsets in bytes. A page ends at the end of a line, if it holds one.
func pageOfText(text string, offset int) (part string, next int) {
	part = text[min(max(offset, 0), len(text)):]
	if len(part) <= textPage {
		return part, 0
	}
	end := cmp.Or(strings.LastIndexByte(part[:textPage], '\n')+1, textPage)
	return part[:end], len(text) - len(part) + end
}

// clip returns the first page of a text.
func clip(text string) string {
	part, next := pageOfText(text, 0)
	if next > 0 {
		part += "…"
	}
	return part
}
