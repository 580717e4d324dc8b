package engine

import (
	"encoding/json"
	"errors"

	"github.com/gomut/gomut/internal/judge"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store/reuse"
)

// A keeper is the listener that writes verdicts to the store.
type keeper struct {
	engine   *Engine
	recorder *reuse.Recorder
	onStored func() // called for each verdict that is stored and was not reused
	// provisional holds the verdicts that are only worth storing if the run ends before they are replaced.
	provisional map[string]Judged
	versions    map[*judge.Suite][]byte // caches versionOf
	storedAny   bool
}

func (e *Engine) newKeeper(onStored func()) *keeper {
	return &keeper{
		engine: e, recorder: e.code.cache.NewRecorder(e.options.Store), onStored: onStored,
		provisional: map[string]Judged{}, versions: map[*judge.Suite][]byte{},
	}
}

func (k *keeper) listen(event Event) {
	switch event := event.(type) {
	case Distrusted:
		k.recorder.Forget(event.Distrust)
	case Judged:
		delete(k.provisional, event.Mutant.ID)
		switch {
		case event.Grounds == nil:
		case event.Mutant.Provisional != "":
			k.provisional[event.Mutant.ID] = event
		case event.Mutant.Status != result.Undecided:
			k.store(event)
			if !event.Mutant.Reused {
				k.onStored()
			}
		}
	}
}

func (k *keeper) store(event Judged) {
	if k.engine.code.isStale {
		return
	}
	grounds := event.Grounds
	entry := reuse.Entry{Mutant: event.Mutant.ID, Verdict: event.Mutant.Verdict, Package: grounds.Package, Inputs: grounds.Inputs, Earlier: grounds.earlier}
	if len(grounds.footings) > 0 {
		entry.Footings, _ = json.Marshal(grounds.footings) // Nothing in it can fail.
	}
	for _, s := range grounds.Suites {
		// A kill rests only on the suite that made it, unless the verdict lists all its killers.
		if grounds.Killer != nil && s != grounds.Killer && len(entry.Verdict.Killers) == 0 {
			continue
		}
		witness := reuse.Witness{Suite: s.Suite, Version: k.versionOf(s)}
		if s.Trust != nil { // A provisional verdict may come before some suites have been probed.
			witness.Inputs, witness.Notices = s.Trust.Evidence()
		}
		entry.Witnesses = append(entry.Witnesses, witness)
	}
	k.recorder.Record(entry)
	k.storedAny = true
}

// versionOf returns a suite's [judge.Version] as JSON, or nil while the suite has no complete profile.
func (k *keeper) versionOf(s *judge.Suite) []byte {
	if k.versions[s] == nil && s.Sharing != nil {
		k.versions[s], _ = json.Marshal(judge.VersionOf(s)) // Nothing in it can fail.
	}
	return k.versions[s]
}

func (k *keeper) close() error {
	for _, event := range k.provisional {
		k.store(event)
	}
	err := k.recorder.Close()
	if k.storedAny {
		err = errors.Join(err, k.engine.options.Store.Prune())
	}
	return err
}
