package judge

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
)

// tryExcused gives the tests that are set aside their say: they cannot kill, but a survivor must pass them.
func (h *hearing) tryExcused(ctx context.Context, s *probe.Suite) error {
	if s.Reach(h.Mutant).Excused == probe.Confined {
		h.leaveToConfined(s)
	} else if mayDetect(s, h.Mutant) {
		return h.schema(s, nil).includeFlaky(ctx)
	}
	return nil
}

func (h *hearing) leaveToConfined(s *probe.Suite) {
	if tests := s.Aside(probe.Confined); len(tests) > 0 {
		h.leaveOpen(result.Sandbox, "%s.%s may detect it, but cannot run in the sandbox; see --allow-write", s.Path, tests[0])
	}
}

// includeFlaky leaves the verdict open unless the whole suite passes at least once.
func (a attempt) includeFlaky(ctx context.Context) error {
	const fewest, most, patience = 3, 20, 3 * time.Second
	flaky := a.suite.Aside(probe.Flaky)
	if len(flaky) == 0 {
		return nil
	}
	defer a.suite.Hold()()
	request := a.request(a.suite, nil)
	a.mutate(&request)
	request.Skip = slices.DeleteFunc(request.Skip, func(test string) bool { return slices.Contains(flaky, test) })
	a.prolong(&request, a.suite, nil)
	request.Limits.Work, request.Limits.TestClock = nil, 0 // what the flaky tests cost is not known
	for try, began := 0, time.Now(); try < fewest || try < most && time.Since(began) < patience; try++ {
		if outcome, err := a.run(ctx, request); err != nil || outcome.Passed() {
			return err
		}
	}
	a.leaveOpen(result.Flaky, "only the flaky %s.%s fails with it", a.suite.Path, strings.Join(flaky, ", "))
	return nil
}
