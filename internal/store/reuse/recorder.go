package reuse

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/trial"
)

// A Recorder saves verdicts as they come, a few times a second. It is safe for concurrent use.
type Recorder struct {
	cache   *Cache
	view    *view // not Cache.atStart, whose digests may date from before the tests read the files
	db      *store.Store
	grounds memo[groundsKey, *grounds]
	stop    chan struct{}
	stopped chan error

	mu            sync.Mutex
	entries       []store.Entry
	evidence      map[string][]byte
	distrusted    []store.Distrust  // what is yet to be deleted from the store
	recordedReads map[string][]read // the reads in all the evidence of this run, by key, for retract
}

// An Entry is a verdict to store, with what it rests on.
type Entry struct {
	Mutant  string
	Verdict result.Verdict
	Package *project.Package
	// Witnesses holds the suite that detected the mutant or, if none did or all killers are named, all that judge it.
	Witnesses []Witness
	Inputs    trial.Inputs // what the mutant's own trials read
	// Footings is opaque here. With the witnesses' versions, it lets the verdict outlast an edit.
	Footings json.RawMessage
	// Earlier is the stored verdict that this one may build on, or the zero value. Unless it is outdated, what its trials read
	// is carried over, since those trials may not have been repeated.
	Earlier Earlier
}

// A Witness is a suite that a verdict rests on, with what its unmutated runs have read and the notices about them.
type Witness struct {
	Suite   *project.Suite
	Inputs  trial.Inputs
	Notices []result.Notice
	Version []byte // the suite's encoded judge.Version, or nil
}

// A groundsKey is equal for the verdicts that have the same grounds. A suite's inputs and notices only grow during a run, so it
// is enough to compare how many there are.
type groundsKey struct {
	pkg        *project.Package
	killer     *project.Suite // nil unless the verdict rests on that suite alone
	hasKillers bool           // the verdict lists all its killers
	status     result.Status  // the verdict's provisional status, if any
	size       int            // the sum of the lengths of the witnesses' inputs, notices and versions
}

// grounds are the basis and the evidence of a verdict. All of a package's verdicts from the same suites share them, so they are
// computed once.
type grounds struct {
	basis, key string            // key is that of the evidence
	bodies     map[string][]byte // of the evidence and the versions, by key
	inputs     trial.Inputs
}

// NewRecorder returns a Recorder, which the caller must Close.
func (c *Cache) NewRecorder(db *store.Store) *Recorder {
	r := &Recorder{
		cache: c, view: &view{Cache: c}, db: db, stop: make(chan struct{}), stopped: make(chan error),
		evidence: map[string][]byte{}, recordedReads: map[string][]read{},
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

// retract deletes the verdicts of this run whose inputs have changed since they were recorded. The tests may have seen either
// the old or the new contents.
func (r *Recorder) retract() error {
	var outdated []string
	atEnd := &view{Cache: r.cache}
	for key, reads := range r.recordedReads {
		if !atEnd.holds(reads) {
			outdated = append(outdated, key)
		}
	}
	return r.db.Forget(outdated)
}

func (r *Recorder) flush() error {
	r.mu.Lock()
	entries, evidence, distrusted := r.entries, r.evidence, r.distrusted
	r.entries, r.evidence, r.distrusted = nil, map[string][]byte{}, nil
	r.mu.Unlock()
	for _, distrust := range distrusted {
		if err := r.db.ForgetDistrusted(distrust); err != nil {
			return err
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return r.db.Save(entries, evidence)
}

// Forget takes back the verdicts so far that are distrusted, also those of earlier runs.
func (r *Recorder) Forget(d store.Distrust) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.distrusted = append(r.distrusted, d)
	r.entries = slices.DeleteFunc(r.entries, func(e store.Entry) bool { return d.Covers(e.Mutant, e.Verdict) })
}

// Record saves a verdict, unless it is undecided and not even provisional.
func (r *Recorder) Record(e Entry) {
	if e.Verdict.Status == result.Undecided && e.Verdict.Provisional == "" {
		return
	}
	key := groundsKey{pkg: e.Package, status: e.Verdict.Provisional, hasKillers: len(e.Verdict.Killers) > 0}
	if e.Verdict.Status.Detected() && !key.hasKillers {
		key.killer = e.Witnesses[0].Suite
	}
	for _, w := range e.Witnesses {
		key.size += len(w.Inputs) + len(w.Notices) + len(w.Version)
	}
	g := r.grounds.get(key, func() *grounds { return r.gather(key, e.Witnesses) })
	entry := store.Entry{Mutant: e.Mutant, Basis: g.basis, Verdict: e.Verdict, Footings: e.Footings, Evidence: g.key}
	entry.Verdict.Reused = false

	// A mutant may run code that the unmutated tests do not, and so read more. Those reads are stored as extra evidence.
	more := maps.Clone(e.Inputs)
	maps.DeleteFunc(more, func(input trial.Input, _ struct{}) bool { return g.inputs.Has(input.Kind, input.Name) })
	var extra evidence
	if e.Earlier.Outdated == "" {
		extra.Reads = slices.Clone(e.Earlier.extra)
	}
	for _, w := range e.Witnesses {
		if len(more) > 0 {
			extra.Reads = append(extra.Reads, r.cache.reads(w.Suite, more)...)
		}
	}
	var extraBody []byte
	if len(extra.Reads) > 0 {
		entry.Extra, extraBody = r.encodeAndTrack(extra)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.Copy(r.evidence, g.bodies)
	if entry.Extra != "" {
		r.evidence[entry.Extra] = extraBody
	}
	r.entries = append(r.entries, entry)
}

// gather computes the grounds for the verdicts with a key.
func (r *Recorder) gather(key groundsKey, witnesses []Witness) *grounds {
	g := &grounds{inputs: trial.Inputs{}, bodies: map[string][]byte{}}
	e := evidence{Settings: r.cache.settings, Confirmation: r.cache.confirmationFor(key.pkg), Versions: map[string]string{}}
	var suites []*project.Suite
	for _, w := range witnesses {
		maps.Copy(g.inputs, w.Inputs)
		e.Reads, e.Notices = append(e.Reads, r.cache.reads(w.Suite, w.Inputs)...), append(e.Notices, w.Notices...)
		suites = append(suites, w.Suite)
		if w.Version != nil {
			version := "v" + strconv.FormatUint(xxhash.Sum64(w.Version), 36)
			e.Versions[w.Suite.Path], g.bodies[version] = version, w.Version
		}
	}
	switch {
	case key.killer != nil:
		g.basis = r.cache.detectedBasis(key.pkg, key.killer)
	case key.hasKillers:
		g.basis = r.cache.allKillersBasis(key.pkg, suites)
	case key.status != "":
		g.basis = r.cache.provisionalBasis(key.pkg, suites)
	default:
		g.basis = r.cache.undetectedBasis(key.pkg, suites)
	}
	var body []byte
	g.key, body = r.encodeAndTrack(e)
	g.bodies[g.key] = body
	return g
}

// encodeAndTrack encodes evidence, and remembers it so that Close can see whether it still holds.
func (r *Recorder) encodeAndTrack(e evidence) (key string, body []byte) {
	body = r.view.encode(&e)
	key = hashOf(string(body))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recordedReads[key] = e.Reads
	return key, body
}

// encode sorts the reads of some evidence, gives them their digests, and returns its stored form.
func (v *view) encode(e *evidence) []byte {
	slices.SortFunc(e.Reads, func(a, b read) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Module, b.Module), cmp.Compare(a.Name, b.Name))
	})
	e.Reads = slices.Compact(e.Reads)
	for i := range e.Reads {
		e.Reads[i].Digest = v.digest(e.Reads[i])
	}
	body, _ := json.Marshal(e) // It holds only strings.
	return body
}
