package reuse

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/schemata"
)

// undetected is the basis of a verdict that rests on all of a package's judges.
func (c *Cache) undetected(pkg *project.Package, judges []*project.Suite) string {
	return c.basis(pkg, "undetected "+c.confirmationFor(pkg), judges...)
}

func (c *Cache) confirmationFor(pkg *project.Package) string {
	return fmt.Sprint(c.confirmation, c.project.InProgram(pkg))
}

// provisional is the basis of a verdict that rests on only the likely tests of a package's judges.
func (c *Cache) provisional(pkg *project.Package, judges []*project.Suite) string {
	return c.basis(pkg, "provisional", judges...)
}

func (c *Cache) detected(pkg *project.Package, killer *project.Suite) string {
	return c.basis(pkg, "detected", killer)
}

// withKillers is the basis of a kill that names every test which detects the mutant.
func (c *Cache) withKillers(pkg *project.Package, judges []*project.Suite) string {
	return c.basis(pkg, "all killers", judges...)
}

// Recalled is what the store knows of one package's mutants.
type Recalled struct {
	Verdicts map[string]result.Verdict // that still hold, by ID; some may be provisional
	Former   map[string]Former         // of the others
	Notices  []result.Notice
}

// A Former is a verdict from other code or other conditions.
type Former struct {
	Verdict result.Verdict
	// Outdated says why it cannot stand. If it is empty, only code has changed, and the next three fields can show whether that matters.
	Outdated string
	Footings json.RawMessage   // as in its [Entry]
	Versions map[string]string // the keys for [store.Store.Evidence] of its witnesses' versions, by import path
	extra    []read            // what only the mutant read
}

// A recall looks at each piece of evidence once.
type recall struct {
	*Cache
	db      *store.Store
	checked map[string]*checkedEvidence
	err     error
}

type checkedEvidence struct {
	evidence
	outdated string // empty if all that it lists is as it was
}

// Recall looks up the mutants of a package.
func (c *Cache) Recall(db *store.Store, pkg *project.Package, judges []*project.Suite) (Recalled, error) {
	recalled := Recalled{Verdicts: map[string]result.Verdict{}, Former: map[string]Former{}}
	entries, err := db.Entries(schemata.IDPrefix(pkg.Path))
	if err != nil || len(entries) == 0 {
		return recalled, err
	}
	bases := map[string]bool{c.undetected(pkg, judges): true, c.withKillers(pkg, judges): true}
	for _, suite := range judges {
		bases[c.detected(pkg, suite)] = !c.allKillers
	}
	provisional := c.provisional(pkg, judges)
	r := &recall{Cache: c, db: db, checked: map[string]*checkedEvidence{"": {}}}
	var aging []store.Entry
	used := map[string]bool{}
	for id, candidates := range entries {
		i := slices.IndexFunc(candidates, func(e store.Entry) bool { return bases[e.Basis] && r.outdated(e) == "" })
		if i > 0 || i == 0 && time.Since(candidates[i].Used) > 24*time.Hour {
			aging = append(aging, candidates[i])
		}
		if i < 0 {
			i = slices.IndexFunc(candidates, func(e store.Entry) bool { return e.Basis == provisional && r.outdated(e) == "" })
		}
		if i < 0 {
			recalled.Former[id] = r.former(pkg, candidates)
			continue
		}
		recalled.Verdicts[id] = candidates[i].Verdict
		if key := candidates[i].Evidence; !used[key] {
			used[key], recalled.Notices = true, append(recalled.Notices, r.check(key).Notices...)
		}
	}
	if r.err == nil && len(aging) > 0 {
		r.err = db.Save(aging, nil)
	}
	return recalled, r.err
}

// HasMet reports whether the store has any verdict that a package's own suite has given to one of its mutants, with the code of both as it is now.
func (c *Cache) HasMet(db *store.Store, pkg *project.Package, own *project.Suite, judges []*project.Suite) bool {
	bases := []string{c.undetected(pkg, judges), c.withKillers(pkg, judges)}
	if !c.allKillers {
		bases = append(bases, c.detected(pkg, own))
	}
	found, err := db.HasAny(schemata.IDPrefix(pkg.Path), bases)
	return found || err != nil // Recall reports the error.
}

// former returns the newest of a mutant's entries that may yet stand, or else the newest.
func (r *recall) former(pkg *project.Package, candidates []store.Entry) (newest Former) {
	for i, entry := range candidates {
		e := r.check(entry.Evidence)
		former := Former{entry.Verdict, r.outdated(entry), entry.Footings, e.Versions, r.check(entry.Extra).Reads}
		switch {
		case e.Settings != r.settings:
			former.Outdated = "gomut, the toolchain or a flag has changed"
		case former.Outdated != "":
		case entry.Verdict.Status.Undetected() && e.Confirmation != r.confirmationFor(pkg):
			former.Outdated = "survivors are now confirmed in another way"
		case entry.Footings == nil:
			former.Outdated = "code has changed, and nothing shows what its tests ran"
		default:
			return former
		}
		if i == 0 {
			newest = former
		}
	}
	return newest
}

// outdated names something that an entry's runs read, and that has changed since.
func (r *recall) outdated(e store.Entry) string {
	return cmp.Or(r.check(e.Evidence).outdated, r.check(e.Extra).outdated)
}

func (r *recall) check(key string) *checkedEvidence {
	if r.checked[key] != nil {
		return r.checked[key]
	}
	e := &checkedEvidence{}
	body, err := r.db.Evidence(key)
	if r.err = cmp.Or(r.err, err); json.Unmarshal(body, &e.evidence) != nil {
		e.outdated = "the store no longer has what it rested on"
	} else if changed, found := r.atStart.firstChanged(e.Reads); found {
		e.outdated = changed.String() + " has changed"
	}
	r.checked[key] = e
	return e
}
