package probe

import (
	"testing"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
)

func TestAParallelTestReachesTheFunctionsThatItMayHaveEntered(t *testing.T) {
	m := &result.Mutant{ID: "id", Package: "p", Function: "G"}
	p := &Profile{Functions: []outline.Key{outline.KeyOf("p", "F"), outline.KeyOf("p", "G")}, Sites: map[string]Site{m.ID: {Marks: wire.Reached}}}
	if !p.Reaches(Test{Parallel: true, Entered: []int32{0, 1}}, m) {
		t.Error("a test that has entered G does not reach its mutant")
	}
	if p.Reaches(Test{Parallel: true, Entered: []int32{0}}, m) {
		t.Error("a test that has entered only F reaches the mutant of G")
	}
}
