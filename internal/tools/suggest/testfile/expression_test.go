package testfile

import (
	"go/types"
	"testing"
)

func TestAByteOrARuneIsWrittenAsACharacter(t *testing.T) {
	for _, c := range []struct{ declared, number, want string }{
		{"byte", "42", "'*'"},
		{"byte", "10", `'\n'`},
		{"byte", "200", ""},
		{"uint8", "42", ""},
		{"rune", "65377", `'\uff61'`},
		{"rune", "127", ""},
		{"rune", "55296", ""}, // A surrogate has no literal.
		{"rune", "-1", ""},
		{"int32", "65377", ""},
	} {
		if got := asCharacter(types.Universe.Lookup(c.declared).Type(), &value{Text: c.number}); got != c.want {
			t.Errorf("%s %s became %q, want %q", c.declared, c.number, got, c.want)
		}
	}
}
