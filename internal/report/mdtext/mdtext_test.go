package mdtext

import (
	"strings"
	"testing"
)

func TestTextStaysText(t *testing.T) {
	for got, want := range map[string]string{
		Text("- see https://a.example or www.a.example"): `\- see https\://a.example or www\.a.example`,
		Text("_a_b_ __init__"):                           `\_a_b\_ \_\_init\_\_`,
		Text("a|b\n# @team"):                             `a\|b \#&#8203; @&#8203;team`,
		Code("a"):                                        "`a`",
		Code("a`b"):                                      "`` a`b ``",
		strings.Join(Block("go", "```\n"), " "):          "````go ``` ````",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
