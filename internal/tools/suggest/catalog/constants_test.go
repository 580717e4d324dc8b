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

func TestTheConstantsOfAnotherPackagesTypeAreKnown(t *testing.T) {
	c := load(t, "package p\nimport \"time\"\nfunc Due(m time.Month, d time.Duration) {}", Options{})
	params := c.Declarations[0].funcs[0].Params
	if month := c.Types[params[0]].ConstantsFor("3"); len(month) != 1 || month[0].Name() != "March" || c.Types[params[1]].HasConstants() {
		t.Errorf("3 is the month %v, and durations have the constants %v", month, c.Types[params[1]].Constants())
	}
}

func TestASwitchThatIsSetAtTheStartIsComputed(t *testing.T) {
	c := load(t, `package p
var Strict, Colour, Wide, Short = true, false, len(name) > 3, false
var name = "p"
func init()     { Colour = name != "" }
func SetShort() { Short = true }`, Options{})
	if got, want := slices.DeleteFunc(c.Switches, func(name string) bool { return !c.isComputed(name) }), []string{"Colour", "Wide"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
