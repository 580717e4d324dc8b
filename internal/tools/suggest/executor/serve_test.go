package executor

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type counter struct {
	Name string
	n    int
}

func (c *counter) Count() int {
	if c == nil {
		return 0
	}
	return c.n
}

func TestOutcomes(t *testing.T) {
	const counterType = ErrorType + 1
	errOdd, errLarge := errors.New("odd"), errors.New("large")
	m := newMachine(Catalog{
		Types:   []any{(*bool)(nil), (*int)(nil), (*string)(nil), (*[]string)(nil), (*error)(nil), (**counter)(nil)},
		Getters: map[int][]string{counterType: {"Count"}}, Variables: []int{0, 4},
		Funcs: []any{
			func() error { return errOdd },
			func(n int) (*counter, error) {
				if n%2 == 1 {
					return nil, fmt.Errorf("%d is %w", n, errOdd)
				}
				return &counter{"c", n}, nil
			},
			func(c *counter, by int) { c.n /= by },
			func(n int) int { time.Sleep(time.Duration(n) * time.Hour); return time.Now().Year() },
			func() error { return errLarge },
			func() error { return fmt.Errorf("%w and %w", errOdd, errLarge) },
		},
	})
	number := func(n int) Value { return Value{Kind: Literal, Type: IntType, Text: strconv.Itoa(n)} }
	call := func(f int, items ...Value) Value { return Value{Kind: Call, Type: counterType, Func: f, Items: items} }
	// A job leaves the zone changed.
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	for _, c := range []struct {
		job    Job
		status Status
		want   string
	}{
		{Job{Program: call(1, number(2))}, Returned, "-1=false -1.Count()=2 -1.Name=c -2=true "},
		{Job{Program: call(1, number(3))}, Returned, "-1=true -1.Count()=0 -2=false -2= -2=3 is odd -2=true "}, // A getter may answer for nil.
		{Job{Program: call(5)}, Returned, "-1=false -1= -1= -1=odd and large "},                                // Both sentinels are seen.
		{Job{Program: call(2, call(1, number(8)), number(2))}, Returned, "1=false 1.Count()=4 1.Name=c "},
		{Job{Program: call(2, call(1, number(3)), number(2))}, Unusable, ""},
		{Job{Program: call(2, call(1, number(2)), number(0))}, Panicked, ""},
		{Job{Program: call(3, number(1))}, Waits, ""},
		{Job{Program: call(3, number(0))}, Returned, "-1=1999 "},
		{Job{Program: call(3, number(0)), Elsewhere: true}, Returned, "-1=2060 "},
	} {
		outcome := m.run(c.job, Host{Bubble: func(f func()) { synctest.Test(t, func(*testing.T) { f() }) }}, func() {})
		var got strings.Builder
		for _, o := range outcome.Observations {
			fmt.Fprintf(&got, "%d%s=%s ", o.Subject, o.Path, o.Value.Text)
		}
		if outcome.Status != c.status || got.String() != c.want {
			t.Errorf("%v: got status %d and %q, want %d and %q", c.job, outcome.Status, &got, c.status, c.want)
		}
	}
}

func TestASwitchGetsTheValueThatATestWouldAssign(t *testing.T) {
	for _, initial := range []bool{false, true} {
		strict := initial
		m := newMachine(Catalog{
			Types:    []any{(*bool)(nil), (*int)(nil), (*string)(nil), (*[]string)(nil), (*error)(nil)},
			Funcs:    []any{func() bool { return strict }},
			Switches: map[string]Switch{"Strict": {Variable: &strict, Other: func() bool { return true }}},
		})
		outcome := m.run(Job{Program: Value{Kind: Call, Fields: []string{"Strict"}}}, Host{Bubble: func(f func()) { f() }}, func() {})
		if got := outcome.Observations[0].Value.Text; got != "true" || strict != initial {
			t.Errorf("from %t, the call saw %s and left %t", initial, got, strict)
		}
	}
}

func TestAComputedSwitchIsFlippedElsewhere(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	isTerminal := false
	m := newMachine(Catalog{
		Types:    []any{(*bool)(nil), (*int)(nil), (*string)(nil), (*[]string)(nil), (*error)(nil)},
		Funcs:    []any{func() bool { return isTerminal }},
		Switches: map[string]Switch{"IsTerminal": {Variable: &isTerminal, Other: func() bool { return true }, IsComputed: true}},
	})
	var got []string
	for _, job := range []Job{{}, {Elsewhere: true}, {Elsewhere: true, Program: Value{Fields: []string{"IsTerminal"}}}, {}} {
		job.Program.Kind = Call
		outcome := m.run(job, Host{Bubble: func(f func()) { synctest.Test(t, func(*testing.T) { f() }) }}, func() {})
		got = append(got, outcome.Observations[0].Value.Text)
	}
	if want := []string{"false", "true", "true", "false"}; !slices.Equal(got, want) {
		t.Errorf("the calls saw %v, want %v", got, want)
	}
}

func TestABatchReportsOnlyWhatIsNotExpected(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	calls := 0
	m := newMachine(Catalog{
		Types: []any{(*bool)(nil), (*int)(nil), (*string)(nil), (*[]string)(nil), (*error)(nil)},
		Funcs: []any{func(name string) (string, int) { calls++; return name, calls }},
	})
	run := func(batch Batch) (outcomes []Outcome) {
		var output bytes.Buffer
		batch.Patience = time.Minute
		if err := m.serve(batch, Host{Bubble: func(f func()) { f() }}, &output); err != nil {
			t.Fatal(err)
		}
		for decoder := gob.NewDecoder(&output); ; {
			var outcome Outcome
			if decoder.Decode(&outcome) != nil {
				return outcomes
			}
			outcomes = append(outcomes, outcome)
		}
	}
	call := func(name string, expect []uint32) Job {
		return Job{Program: Value{Kind: Call, Items: []Value{textValue(name)}}, Expect: expect}
	}
	twice := run(Batch{Jobs: []Job{call("a", nil), call("a", nil)}})
	steady := Common(twice[0].Digests, twice[1].Digests)
	if len(twice[0].Digests) != 2 || len(steady) != 1 {
		t.Fatalf("of the digests %v and %v, only that of the name should recur", twice[0].Digests, twice[1].Digests)
	}
	got := run(Batch{Jobs: []Job{call("a", steady), call("b", steady), call("c", steady)}, Enough: 1})
	if len(got) != 2 || !got[0].IsAsExpected || got[0].Observations != nil || got[1].IsAsExpected || got[1].Observations[0].Value.Text != "b" {
		t.Errorf("got %+v, want one outcome as expected, and the observations of the next", got)
	}
}
