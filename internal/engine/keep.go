package engine

import (
	"errors"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store/reuse"
)

// A keeper is the listener that writes verdicts to the store.
type keeper struct {
	engine   *Engine
	recorder *reuse.Recorder
	onStored func()
	// provisional holds the verdicts that are only worth storing if the run ends before they are replaced.
	provisional map[string]Judged
	storedAny   bool
}

func (e *Engine) newKeeper(onStored func()) *keeper {
	return &keeper{engine: e, recorder: e.code.cache.NewRecorder(e.options.Store), onStored: onStored, provisional: map[string]Judged{}}
}

func (k *keeper) listen(event Event) {
	switch event := event.(type) {
	case Distrusted:
		k.recorder.ForgetKills(event.Tests)
	case Judged:
		delete(k.provisional, event.Mutant.ID)
		switch {
		case event.Basis == nil:
		case event.Mutant.Provisional != "":
			k.provisional[event.Mutant.ID] = event
		case event.Mutant.Status != result.Undecided:
			k.store(event)
			k.onStored()
		}
	}
}

func (k *keeper) store(event Judged) {
	if k.engine.code.isStale {
		return
	}
	entry := reuse.Entry{Mutant: event.Mutant.ID, Verdict: event.Mutant.Verdict, Package: event.Basis.Package, Inputs: event.Basis.Inputs}
	for _, s := range event.Basis.Suites {
		if event.Basis.Killer != nil && s != event.Basis.Killer {
			continue
		}
		witness := reuse.Witness{Suite: s.Suite}
		if s.Trust != nil { // A provisional verdict may come before some suites have been probed.
			witness.Inputs, witness.Notices = s.Trust.Evidence()
		}
		entry.Witnesses = append(entry.Witnesses, witness)
	}
	k.recorder.Record(entry)
	k.storedAny = true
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
