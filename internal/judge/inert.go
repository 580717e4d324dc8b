package judge

import (
	"context"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/trial"
)

// Contradict puts the probe's negative marks to the test. It activates a mutant in the suites which,
// by those marks, cannot notice it, and returns a ruling with a status only if one does.
// Checked says whether there was such a suite.
func (j *Judge) Contradict(ctx context.Context, w trial.Runner, c Case) (ruling Ruling, checked bool, err error) {
	h := j.newHearing(w, c)
	ruling, err = h.conduct(ctx, func(ctx context.Context, s *probe.Suite) error {
		if !s.Holds(c.Mutant) || mayDetect(s, c.Mutant) {
			return nil
		}
		checked = true
		_, err := h.schema(s, nil).conduct(ctx)
		return err
	})
	if !ruling.Status.Detected() {
		ruling = Ruling{}
	}
	return ruling, checked, err
}
