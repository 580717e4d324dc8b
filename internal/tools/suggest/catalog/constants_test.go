package catalog

import (
	"slices"
	"strings"
	"testing"
)

func TestAValueIsSpeltWithItsConstants(t *testing.T) {
	c := load(t, `package p

type Mode int
type Level int

const (
	Read Mode = 1 << iota
	Write
	Run
)

const (
	Low Level = iota + 1
	Middle
	High
)

func Open(Mode, Level) bool { return true }
`, Options{})
	for _, tt := range []struct{ typ, literal, want string }{
		{"Mode", "2", "Write"},
		{"Mode", "5", "Read Run"},
		{"Mode", "9", ""},
		{"Mode", "-1", ""},
		{"Level", "3", "High"},
		{"Level", "4", ""},
	} {
		of := c.Types[slices.IndexFunc(c.Types, func(t *Type) bool { return t.Go.String() == "example.com/p."+tt.typ })]
		var names []string
		for _, constant := range of.ConstantsFor(tt.literal) {
			names = append(names, constant.Name())
		}
		if got := strings.Join(names, " "); got != tt.want {
			t.Errorf("%s(%s): got %q, want %q", tt.typ, tt.literal, got, tt.want)
		}
	}
}
