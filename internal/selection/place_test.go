package selection

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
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
		if matchesFunc(pattern, m) != want {
			t.Errorf("%s: got %t", pattern, !want)
		}
	}
}
