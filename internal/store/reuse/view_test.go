package reuse

import (
	"testing"

	"github.com/gomut/gomut/internal/trial"
)

func TestAReadInAModuleThatIsGoneHasChanged(t *testing.T) {
	v := view{Cache: &Cache{}}
	if got := v.digest(read{Kind: trial.Open, Module: "example.com/gone", Name: "data.txt"}); got != changed {
		t.Errorf("got the digest %q", got)
	}
}
