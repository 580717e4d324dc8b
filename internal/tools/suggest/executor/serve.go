package executor

import (
	"encoding/gob"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"time"
)

// HangExit is the exit status of a process whose job has outlasted the batch's patience.
const HangExit = 86

// A Host is what the test binary offers beyond the standard library.
type Host struct {
	// Bubble calls a function under the fake clock of package synctest. It panics if goroutines are left waiting.
	Bubble func(func())
	// TakeMarks returns the marks since it was last called.
	TakeMarks func() []byte
	// WatchComparisons registers a function that comparison sites call while they are not yet infected. It receives the site's
	// cell, a zero value of the operands' type, and the bits of both operands.
	WatchComparisons func(func(cell uint32, zero any, left, right uint64))
}

// A machine is a [Catalog] turned into reflect types and values, ready to run programs.
type machine struct {
	Catalog
	types     []reflect.Type
	indexOf   map[reflect.Type]int
	funcs     []reflect.Value
	variables []reflect.Value // the values of Catalog.Variables
}

func newMachine(c Catalog) *machine {
	m := &machine{Catalog: c, indexOf: map[reflect.Type]int{}}
	for i, pointer := range c.Types {
		m.types = append(m.types, reflect.TypeOf(pointer).Elem())
		m.indexOf[m.types[i]] = i
	}
	for _, f := range c.Funcs {
		m.funcs = append(m.funcs, reflect.ValueOf(f))
	}
	for _, f := range c.Variables {
		m.variables = append(m.variables, m.funcs[f].Call(nil)[0])
	}
	return m
}

// Serve carries out the batch in a file. It writes each outcome at once, so that gomut can tell which job has ended the process.
func Serve(c Catalog, host Host, batchFile string) error {
	var batch Batch
	input, err := os.Open(batchFile)
	if err != nil {
		return err
	}
	defer input.Close()
	if err := gob.NewDecoder(input).Decode(&batch); err != nil {
		return err
	}
	if len(batch.Filter) > 0 {
		if err := seal(batch.FilterCall, batch.Filter); err != nil {
			return err
		}
	}
	output, err := os.Create(batch.Output)
	if err != nil {
		return err
	}
	defer output.Close()
	return newMachine(c).serve(batch, host, output)
}

func (m *machine) serve(batch Batch, host Host, output io.Writer) error {
	watchdog := time.AfterFunc(batch.Patience, func() { os.Exit(HangExit) })
	defer watchdog.Stop()
	var seen comparisons
	if batch.Marks {
		host.WatchComparisons(seen.add)
		host.TakeMarks()
	}
	outcomes, surprises, began := gob.NewEncoder(output), 0, time.Now()
	for _, job := range batch.Jobs {
		if batch.Limit > 0 && time.Since(began) > batch.Limit {
			break
		}
		watchdog.Reset(batch.Patience)
		// The marks are taken before the results are observed. Observing calls getters, and a site that only a getter reaches is
		// not what the program tests.
		var marks []byte
		var compared []Comparison
		takeMarks := sync.OnceFunc(func() {
			if batch.Marks {
				marks, compared = host.TakeMarks(), seen.take()
			}
		})
		started := time.Now()
		outcome := m.run(job, host, takeMarks)
		takeMarks()
		outcome.Marks, outcome.Comparisons, outcome.Elapsed = marks, compared, time.Since(started)
		if batch.Marks {
			host.TakeMarks()
			seen.take()
		}
		switch {
		case job.Detail:
		case batch.Enough == 0:
			outcome.Digests, outcome.Observations = digestsOf(outcome.Observations), nil
		default:
			// A real test would wait for a mutant that only sleeps, and pass.
			outcome.IsAsExpected = outcome.Status == Waits || outcome.Status == Returned && len(Common(job.Expect, digestsOf(outcome.Observations))) == len(job.Expect)
			if outcome.IsAsExpected {
				outcome.Observations = nil
			} else {
				surprises++
			}
		}
		if err := outcomes.Encode(outcome); err != nil || surprises > 0 && surprises == batch.Enough {
			return err
		}
	}
	return nil
}

// run carries out a job under a fake clock. That makes sleeping cost nothing, and shows a deadlock at once.
func (m *machine) run(job Job, host Host, afterCalls func()) (outcome Outcome) {
	// The fake clock starts at 2000-01-01 UTC, which in the zone "Here" is a Friday afternoon in December. A job with Elsewhere
	// runs on a Sunday morning in February of the leap year 2060. So a result that depends on the date differs between the two,
	// and the date on which a real test runs lies between them.
	const longSleep = 20 * time.Millisecond
	later := time.Date(2060, 2, 15, 2, 10, 7, 987654321, time.UTC)
	time.Local = time.FixedZone("Here", -8*60*60)
	if job.Elsewhere {
		time.Local = time.FixedZone("There", (5*60+45)*60)
		// Reading from a nil file fails, so what a call makes of an empty standard input does not count as steady.
		defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
		os.Stdin = nil
		for _, s := range m.Switches {
			if s.IsComputed {
				*s.Variable = !*s.Variable
				defer func() { *s.Variable = !*s.Variable }()
			}
		}
	}
	e := &evaluation{machine: m, afterCalls: afterCalls}
	for _, name := range job.Program.Switches() {
		s := m.Switches[name]
		defer func(old bool) { *s.Variable = old }(*s.Variable)
		*s.Variable = s.Other()
	}
	defer func() {
		e.removeFiles()
		if recover() != nil || outcome.Status == 0 {
			outcome = Outcome{Status: Waits}
		}
	}()
	host.Bubble(func() {
		if job.Elsewhere {
			time.Sleep(time.Until(later))
		}
		began := time.Now()
		outcome = e.run(&job.Program)
		if time.Since(began) > longSleep {
			outcome = Outcome{Status: Waits}
		}
	})
	return outcome
}

// stack returns the frames of a panic that is being recovered.
func stack() (places []string) {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.Contains(frame.Function, "/gomutexecutor.") {
			places = append(places, fmt.Sprintf("%s:%d", frame.File, frame.Line))
		}
	}
	return places
}

// comparisons keeps the first few comparisons of numbers that a job makes, at most two for each site. The job's goroutines may
// add them concurrently.
type comparisons struct {
	mu   sync.Mutex
	kept []Comparison
}

func (c *comparisons) add(cell uint32, zero any, left, right uint64) {
	const most, fewEach = 48, 2
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.kept) == most {
		return
	}
	repeats := 0
	for _, earlier := range c.kept {
		if earlier.Cell == cell {
			repeats++
		}
	}
	if kind := reflect.ValueOf(zero); repeats < fewEach && kind.Kind() != reflect.String {
		c.kept = append(c.kept, Comparison{cell, fromBits(kind, left), fromBits(kind, right)})
	}
}

// fromBits returns the number that some bits stand for in the type of zero.
func fromBits(zero reflect.Value, bits uint64) float64 {
	switch unused := 64 - zero.Type().Bits(); {
	case zero.CanInt():
		return float64(int64(bits) << unused >> unused)
	case zero.CanUint():
		return float64(bits)
	case unused > 0:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (c *comparisons) take() (taken []Comparison) {
	c.mu.Lock()
	defer c.mu.Unlock()
	taken, c.kept = c.kept, nil
	return taken
}
