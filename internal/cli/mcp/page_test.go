package mcp

import (
	"strings"
	"testing"
)

func TestPagesHoldEveryItemOnce(t *testing.T) {
	for limit, size := range map[int]int{-1: usualPage, 0: usualPage, 7: 7, 1000: largestPage} {
		seen := 0
		for offset, more := 0, true; more; more = offset > 0 {
			var part []int
			part, offset = page(make([]int, 120), offset, limit)
			if seen += len(part); offset > 0 && len(part) != size {
				t.Errorf("with the limit %d, a page has %d items", limit, len(part))
			}
		}
		if past, _ := page(make([]int, 120), 500, limit); seen != 120 || len(past) > 0 {
			t.Errorf("with the limit %d, the pages have %d items", limit, seen+len(past))
		}
	}
}

func TestPagesOfTextAddUp(t *testing.T) {
	text, got := strings.Repeat("a line\n", 2000)+strings.Repeat("x", 2*textPage), ""
	for offset, more := 0, true; more; more = offset > 0 {
		var part string
		part, offset = pageOfText(text, offset)
		if got += part; len(part) > textPage || strings.HasPrefix(part, "a") && !strings.HasSuffix(part, "\n") {
			t.Fatalf("a page has %d bytes, and ends in %q", len(part), part[len(part)-7:])
		}
	}
	if got != text {
		t.Error("the pages differ from the text")
	}
}
