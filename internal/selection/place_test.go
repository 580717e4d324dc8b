package selection

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

func TestSplitPlaces(t *testing.T) {
	patterns, places := SplitPlaces(strings.Fields(`./... a.go:3 dir/b.go:4:7: C:\m\c.go:9-5 d.go d.go:x`))
	if got := fmt.Sprint(patterns, places); got != `[./... d.go d.go:x] [a.go:3 dir/b.go:4 C:\m\c.go:5-9]` {
		t.Errorf("got %s", got)
	}
}

func TestMatchesFunc(t *testing.T) {
	m := &result.Mutant{Package: "example.com/shop/cart", Function: "Cart.Total"}
	for pattern, want := range map[string]bool{
		"Cart.Total": true, "(*Cart).Total": true, "cart.Cart.Total": true, "*.Total": true, "Cart.*": true, "*": true,
		"Total": false, "Cart": false, "shop.Cart.Total": false, "Cart.[": false,
	} {
		if MatchesFunc(pattern, m) != want {
			t.Errorf("%s: got %t", pattern, !want)
		}
	}
}

func TestANameWithoutMutantsIsRefused(t *testing.T) {
	s := &Selector{options: Options{Places: []Place{{"a.go", 3, 3}}, Funcs: []string{"F"}}}
	for unused, want := range map[string]string{"a.go:3": "no mutant at a.go:3", "F": "no function F"} {
		used := map[string]bool{"a.go:3": true, "F": true}
		if err := s.checkNamedCode(used); err != nil {
			t.Error(err)
		}
		delete(used, unused)
		if err := s.checkNamedCode(used); fault.Code(err) != result.CodeUnknownMutant || !strings.Contains(err.Error(), want) {
			t.Errorf("without %s: got %v", unused, err)
		}
	}
}
