package schedule

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// A job is an action that takes some seconds of a fake clock.
type job struct {
	name     string
	seconds  time.Duration
	class    int
	needs    Needs
	isAsleep bool
	after    string
}

// play runs jobs, and returns the second at which each started.
func play(t *testing.T, budget Budget, jobs ...job) string {
	var mu sync.Mutex
	starts := make([]string, len(jobs))
	synctest.Test(t, func(t *testing.T) {
		began, inUse := time.Now(), map[int]bool{}
		err := Run(t.Context(), budget, func(s *Scheduler) {
			actions := map[string]*Action{}
			for i, j := range jobs {
				j.needs.Worker = true
				a := &Action{Priority: Priority{Class: j.class}, Needs: j.needs, Run: func(_ context.Context, grant Grant) error {
					mu.Lock()
					if inUse[grant.Worker] || j.needs.Lease != NoLease && grant.Worker >= budget.LeaseWorkers || grant.Memory > budget.Memory {
						t.Errorf("%s was granted %+v", j.name, grant)
					}
					starts[i], inUse[grant.Worker] = fmt.Sprint(j.name, time.Since(began).Seconds()), true
					mu.Unlock()
					grant.Idle(j.isAsleep)
					time.Sleep(j.seconds * time.Second)
					mu.Lock()
					defer mu.Unlock()
					inUse[grant.Worker] = false
					return nil
				}}
				if j.after != "" {
					a.Deps = []*Action{actions[j.after]}
				}
				actions[j.name] = s.Add(a)
			}
		})
		if err != nil {
			t.Error(err)
		}
	})
	return strings.Join(starts, " ")
}

func TestOrderOfWork(t *testing.T) {
	one := Budget{Processors: 1, Workers: 3, LeaseWorkers: 2, Memory: 10, Processes: 10}
	two := one
	two.Processors = 2
	shared, exclusive := Needs{Lease: SharedLease}, Needs{Lease: ExclusiveLease}
	for name, c := range map[string]struct {
		budget Budget
		jobs   []job
		want   string
	}{
		"by priority, then by age": {one, []job{{name: "a", seconds: 1, class: 2}, {name: "b", seconds: 1, class: 1}, {name: "c", seconds: 1, class: 1}}, "a2 b0 c1"},
		"after its dependency":     {two, []job{{name: "a", seconds: 3, class: 2}, {name: "b", seconds: 1, after: "a"}}, "a0 b3"},
		"sleepers lend their processors, up to the workers": {one, []job{
			{name: "a", seconds: 5, isAsleep: true}, {name: "b", seconds: 6, isAsleep: true}, {name: "c", seconds: 7, isAsleep: true}, {name: "d", seconds: 1},
		}, "a0 b0 c0 d5"},
		"a calm sleeper keeps one free": {two, []job{
			{name: "a", seconds: 5, isAsleep: true, needs: Needs{Calm: true}}, {name: "b", seconds: 1}, {name: "c", seconds: 1},
		}, "a0 b0 c1"},
		"memory is waited for, and not overtaken": {two, []job{
			{name: "a", seconds: 2, needs: Needs{Memory: 6}}, {name: "b", seconds: 1, needs: Needs{Memory: 99}}, {name: "c", seconds: 1, needs: Needs{Memory: 1}},
		}, "a0 b2 c3"},
		"so are processes": {two, []job{{name: "a", seconds: 2, needs: Needs{Processes: 6}}, {name: "b", seconds: 1, needs: Needs{Processes: 6}}}, "a0 b2"},
		"an exclusive lease holds up only other leases": {two, []job{
			{name: "a", seconds: 2, needs: shared}, {name: "b", seconds: 2, needs: exclusive}, {name: "c", seconds: 1, needs: shared}, {name: "d", seconds: 1},
		}, "a0 b2 c4 d0"},
		"one worker can be waited for": {two, []job{
			{name: "a", seconds: 2}, {name: "b", seconds: 1, needs: Needs{WorkerNumber: new(0)}}, {name: "c", seconds: 1, needs: Needs{WorkerNumber: new(2)}},
		}, "a0 b2 c2"},
		"shared leases keep to the first workers": {two, []job{
			{name: "a", seconds: 2, isAsleep: true, needs: shared}, {name: "b", seconds: 3, isAsleep: true, needs: shared}, {name: "c", seconds: 1, needs: shared},
		}, "a0 b0 c2"},
	} {
		if got := play(t, c.budget, c.jobs...); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheGraphGrowsAndAnErrorEndsIt(t *testing.T) {
	failure, done := errors.New("no disk"), 0
	err := Run(t.Context(), Budget{Processors: 2, Workers: 2}, func(s *Scheduler) {
		var add func()
		add = func() {
			number := done
			s.Add(&Action{Needs: Needs{Worker: true}, Done: func() { done++; add() }, Run: func(context.Context, Grant) error {
				if number == 100 {
					return failure
				}
				return nil
			}})
		}
		add()
		s.Add(&Action{Done: func() { t.Error("a cancelled action was done") }, Run: func(ctx context.Context, _ Grant) error {
			<-ctx.Done()
			return ctx.Err()
		}})
	})
	if !errors.Is(err, failure) || done != 100 {
		t.Errorf("got %v after %d actions", err, done)
	}
}
