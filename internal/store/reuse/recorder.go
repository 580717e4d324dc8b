package reuse

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/trial"
)

// A Recorder saves verdicts as they come, a few times a second. It is safe for concurrent use.
type Recorder struct {
	cache   *Cache
	view    *view // later than the one that recalled, since the tests have read the files since
	db      *store.Store
	grounds memo[groundsKey, *grounds]
	stop    chan struct{}
	stopped chan error

	mu       sync.Mutex
	entries  []store.Entry
	evidence map[string][]byte
	sealed   map[string][]read // all the evidence of this run
}

type groundsKey struct {
	pkg    *project.Package
	killer *probe.Suite // nil for an undetected mutant
}

// grounds are what all of a package's verdicts from the same suites share.
type grounds struct {
	basis, key string
	body       []byte
	suites     []*probe.Suite
	inputs     trial.Inputs
}

// NewRecorder returns a Recorder, which the caller must Close.
func (c *Cache) NewRecorder(db *store.Store) *Recorder {
	r := &Recorder{
		cache: c, view: &view{Cache: c}, db: db, stop: make(chan struct{}), stopped: make(chan error),
		evidence: map[string][]byte{}, sealed: map[string][]read{},
	}
	go func() {
		var err error
		for ticks := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-ticks:
				err = cmp.Or(err, r.flush())
			case <-r.stop:
				r.stopped <- cmp.Or(err, r.flush())
				return
			}
		}
	}()
	return r
}

// Close saves what is left, and returns the first error in saving.
func (r *Recorder) Close() error {
	close(r.stop)
	return cmp.Or(<-r.stopped, r.retract())
}

// retract takes back the verdicts whose inputs have changed under the running tests.
func (r *Recorder) retract() error {
	var outdated []string
	atEnd := &view{Cache: r.cache}
	for key, reads := range r.sealed {
		if !atEnd.holds(reads) {
			outdated = append(outdated, key)
		}
	}
	return r.db.Forget(outdated)
}

func (r *Recorder) flush() error {
	r.mu.Lock()
	entries, evidence := r.entries, r.evidence
	r.entries, r.evidence = nil, map[string][]byte{}
	r.mu.Unlock()
	if len(entries) == 0 {
		return nil
	}
	return r.db.Save(entries, evidence)
}

// Record saves a ruling, unless it is undecided. Judges are all the suites that could have detected the mutant.
func (r *Recorder) Record(c judge.Case, judges []*project.Suite, ruling judge.Ruling) {
	if ruling.Status == result.Undecided {
		return
	}
	g := r.grounds.get(groundsKey{c.Package, ruling.Killer}, func() *grounds {
		if ruling.Killer != nil {
			return r.gather(r.cache.detected(c.Package, ruling.Killer.Suite), ruling.Killer)
		}
		return r.gather(r.cache.undetected(c.Package, judges), c.Suites...)
	})
	entry := store.Entry{Mutant: c.Mutant.ID, Basis: g.basis, Verdict: ruling.Verdict, Evidence: g.key}
	// A mutant takes paths of its own, and may read more.
	maps.DeleteFunc(ruling.Inputs, func(input trial.Input, _ struct{}) bool { return g.inputs.Has(input.Kind, input.Name) })
	var extra evidence
	if len(ruling.Inputs) > 0 {
		for _, suite := range g.suites {
			extra.Reads = append(extra.Reads, r.cache.reads(suite.Suite, ruling.Inputs)...)
		}
	}
	key, body := r.encode(extra)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.evidence[g.key] = g.body; len(extra.Reads) > 0 {
		entry.Extra, r.evidence[key] = key, body
	}
	r.entries = append(r.entries, entry)
}

func (r *Recorder) gather(basis string, suites ...*probe.Suite) *grounds {
	g := &grounds{basis: basis, suites: suites, inputs: trial.Inputs{}}
	var e evidence
	for _, suite := range suites {
		inputs, notices := suite.Evidence()
		maps.Copy(g.inputs, inputs)
		e.Reads, e.Notices = append(e.Reads, r.cache.reads(suite.Suite, inputs)...), append(e.Notices, notices...)
	}
	g.key, g.body = r.encode(e)
	return g
}

// encode sorts the reads and gives them their digests.
func (r *Recorder) encode(e evidence) (key string, body []byte) {
	slices.SortFunc(e.Reads, func(a, b read) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Module, b.Module), cmp.Compare(a.Name, b.Name))
	})
	e.Reads = slices.Compact(e.Reads)
	for i := range e.Reads {
		e.Reads[i].Digest = r.view.digest(e.Reads[i])
	}
	body, _ = json.Marshal(e) // it holds only strings
	key = hashOf(string(body))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sealed[key] = e.Reads
	return key, body
}
