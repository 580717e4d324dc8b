package probe

import (
	"testing"

	"github.com/gomut/gomut/internal/trial"
)

func TestAPortIsFixedIfEveryRunListensOnIt(t *testing.T) {
	listening := func(port int) *trial.Outcome {
		outcome := new(trial.Outcome)
		outcome.Network.Ports = map[int]bool{port: true}
		return outcome
	}
	for name, c := range map[string]struct {
		runs []*trial.Outcome
		want bool
	}{
		"the same twice":       {[]*trial.Outcome{listening(8080), listening(8080)}, true},
		"picked by the system": {[]*trial.Outcome{listening(41000), listening(52000)}, false},
		"a single run":         {[]*trial.Outcome{listening(8080)}, false},
	} {
		if got := hasFixedPort(c.runs); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
