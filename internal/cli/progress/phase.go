package progress

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

// A phase is one stage of a run, such as judging, with its counts so far. It has a lock of its own, because a display reads it
// while the Reporter holds the Reporter's lock and waits for that display to stop.
type phase struct {
	mu    sync.Mutex
	began time.Time
	now   tally
}

// A tally is a copy of a phase's figures at one moment.
type tally struct {
	name     string
	elapsed  time.Duration
	total    int // mutants to judge; zero in a phase that judges none
	counts   result.Counts
	ran      int           // verdicts that took a test run; the others arrive at once and say nothing of the pace
	lead     time.Duration // from the start of the phase to the start of judging
	estimate time.Duration // the engine's forecast for judging, used until there is a measured rate
}

func newPhase(name string) *phase { return &phase{began: time.Now(), now: tally{name: name}} }

func (p *phase) start(total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now = tally{name: p.now.name, total: total, lead: time.Since(p.began)}
}

func (p *phase) expect(estimate time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now.estimate = estimate
}

func (p *phase) count(v result.Verdict) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if v.Reason == result.Interrupted {
		return // it was not judged, and a run cut short should not end at 100%
	}
	p.now.counts.Add(v.Status)
	if !v.Reused && v.Status != result.NotCovered && v.Status != result.Ignored && v.Reason != result.NotInfected {
		p.now.ran++
	}
}

func (p *phase) tally() tally {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.now
	s.elapsed = time.Since(p.began)
	return s
}

// rate is in mutants a second, or 0 while too few have run to tell.
func (s tally) rate() float64 {
	judging := s.elapsed - s.lead
	if s.ran < 5 || judging < time.Second {
		return 0
	}
	return float64(s.ran) / judging.Seconds()
}

// left returns the time that judging is likely still to take. The result is zero or negative if that is unknown.
func (s tally) left() time.Duration {
	if rate := s.rate(); rate > 0 {
		return time.Duration(float64(s.total-s.counts.Total) / rate * float64(time.Second))
	}
	return s.estimate - (s.elapsed - s.lead)
}

// figures returns the parts of a progress line, the most important first.
func (s tally) figures() []string {
	if s.total == 0 {
		return []string{s.elapsed.Truncate(time.Second).String()}
	}
	parts := []string{humanize.Number(s.counts.Total) + "/" + humanize.Number(s.total)}
	if left := s.left(); left > 0 {
		parts = append(parts, roughly(left)+" left")
	}
	parts = append(parts, humanize.Number(s.counts.Survived)+" survived", humanize.Number(s.counts.Detected())+" detected")
	if rate := s.rate(); rate >= 10 {
		parts = append(parts, fmt.Sprintf("%.0f/s", rate))
	} else if rate > 0 {
		parts = append(parts, fmt.Sprintf("%.2g/s", rate))
	}
	return parts
}

// outcome returns the summary of a phase that has ended, such as "3.2s, 470 mutants".
func (s tally) outcome() string {
	took := s.elapsed.Round(time.Second).String()
	if s.elapsed < time.Minute {
		took = fmt.Sprintf("%.1fs", s.elapsed.Seconds())
	}
	switch {
	case s.total == 0:
		return took
	case s.counts.Total < s.total:
		return fmt.Sprintf("%s, stopped at %s of %s", took, humanize.Number(s.counts.Total), humanize.Count(s.total, "mutant"))
	}
	return took + ", " + humanize.Count(s.counts.Total, "mutant")
}

// roughly writes a forecast with no more digits than it deserves.
func roughly(d time.Duration) string {
	if d >= 10*time.Minute {
		return strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
	}
	return max(d.Round(time.Second), time.Second).String()
}
