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

// undetectedBasis is the basis of an undetected mutant's verdict. That rests on all the judges, which are the suites that judge
// the mutant's package.
func (c *Cache) undetectedBasis(pkg *project.Package, judges []*project.Suite) string {
	return c.basis(pkg, "undetected "+c.confirmationFor(pkg), judges...)
}

// confirmationFor sums up how the survivors of a package are confirmed: by the flags, and by whether a test may build the
// package into a program.
func (c *Cache) confirmationFor(pkg *project.Package) string {
	return fmt.Sprint(c.confirmation, c.project.InProgram(pkg))
}

// provisionalBasis is the basis of a verdict that rests on only the likely tests of a package's judges.
func (c *Cache) provisionalBasis(pkg *project.Package, judges []*project.Suite) string {
	return c.basis(pkg, "provisional", judges...)
}

// detectedBasis is the basis of a kill. That rests only on the suite that made it, so changes to other suites do not matter.
func (c *Cache) detectedBasis(pkg *project.Package, killer *project.Suite) string {
	return c.basis(pkg, "detected", killer)
}

// allKillersBasis is the basis of a kill that names every test which detects the mutant.
func (c *Cache) allKillersBasis(pkg *project.Package, judges []*project.Suite) string {
	return c.basis(pkg, "all killers", judges...)
}

// Recalled is what the store knows of one package's mutants.
type Recalled struct {
	Verdicts map[string]result.Verdict // the verdicts that still hold, by ID; some may be provisional
	Earlier  map[string]Earlier        // by ID, for the mutants that have stored verdicts of which none holds as it is
	Notices  []result.Notice
}

// An Earlier is a stored verdict that was reached with other code, settings or inputs than the present ones.
type Earlier struct {
	Verdict result.Verdict
	// Outdated says why the verdict cannot hold any more. If it is empty, only code has changed, and the next three fields can
	// show whether that matters.
	Outdated string
	Footings json.RawMessage   // as in its [Entry]
	Versions map[string]string // the keys for [store.Store.Evidence] of its witnesses' versions, by import path
	extra    []read            // what the mutant's trials read beyond the unmutated runs
}

// A recall is the state of one call of Recall. Many verdicts share their evidence, so it checks each piece only once.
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
	recalled := Recalled{Verdicts: map[string]result.Verdict{}, Earlier: map[string]Earlier{}}
	entries, err := db.Rows(schemata.IDPrefix(pkg.Path))
	if err != nil || len(entries) == 0 {
		return recalled, err
	}
	bases := map[string]bool{c.undetectedBasis(pkg, judges): true, c.allKillersBasis(pkg, judges): true}
	for _, suite := range judges {
		bases[c.detectedBasis(pkg, suite)] = !c.allKillers
	}
	provisional := c.provisionalBasis(pkg, judges)
	r := &recall{Cache: c, db: db, checked: map[string]*checkedEvidence{"": {}}}
	var toRefresh []store.Entry
	used := map[string]bool{}
	for id, candidates := range entries {
		i := slices.IndexFunc(candidates, func(e store.Row) bool { return bases[e.Basis] && r.outdated(e) == "" })
		// Saving an entry again marks it as used, which protects it from pruning. To spare writes, that is done only if it is
		// not the mutant's newest, or is more than a day old.
		if i > 0 || i == 0 && time.Since(candidates[i].Used) > 24*time.Hour {
			toRefresh = append(toRefresh, r.decode(candidates[i]))
		}
		if i < 0 {
			i = slices.IndexFunc(candidates, func(e store.Row) bool { return e.Basis == provisional && r.outdated(e) == "" })
		}
		if i < 0 {
			recalled.Earlier[id] = r.earlier(pkg, candidates)
			continue
		}
		recalled.Verdicts[id] = r.decode(candidates[i]).Verdict
		if key := candidates[i].Evidence; !used[key] {
			used[key], recalled.Notices = true, append(recalled.Notices, r.check(key).Notices...)
		}
	}
	if r.err == nil && len(toRefresh) > 0 {
		r.err = db.Save(toRefresh, nil)
	}
	return recalled, r.err
}

// HasCurrentVerdict reports whether the store has a verdict for any mutant of a package that rests on the package's own suite,
// with the code as it is now. It is a quick guess at whether the suite need not be built, and does not check the evidence.
func (c *Cache) HasCurrentVerdict(db *store.Store, pkg *project.Package, own *project.Suite, judges []*project.Suite) bool {
	bases := []string{c.undetectedBasis(pkg, judges), c.allKillersBasis(pkg, judges)}
	if !c.allKillers {
		bases = append(bases, c.detectedBasis(pkg, own))
	}
	found, err := db.HasAny(schemata.IDPrefix(pkg.Path), bases)
	return found || err != nil // Recall reports the error.
}

// earlier returns the newest of a mutant's entries for which only code has changed. If there is none, it returns the newest of
// all, with the reason why that is outdated.
func (r *recall) earlier(pkg *project.Package, candidates []store.Row) (newest Earlier) {
	for i, row := range candidates {
		entry, e := r.decode(row), r.check(row.Evidence)
		earlier := Earlier{entry.Verdict, r.outdated(row), entry.Footings, e.Versions, r.check(entry.Extra).Reads}
		switch {
		case e.Settings != r.settings:
			earlier.Outdated = "gomut, the toolchain or a flag has changed"
		case earlier.Outdated != "":
		case entry.Verdict.Status.Undetected() && e.Confirmation != r.confirmationFor(pkg):
			earlier.Outdated = "survivors are now confirmed in another way"
		case entry.Footings == nil:
			earlier.Outdated = "code has changed, and nothing shows what its tests ran"
		default:
			return earlier
		}
		if i == 0 {
			newest = earlier
		}
	}
	return newest
}

// decode leaves an error in r.err.
func (r *recall) decode(row store.Row) store.Entry {
	entry, err := r.db.Decode(row)
	r.err = cmp.Or(r.err, err)
	return entry
}

// outdated names something that an entry's runs read, and that has changed since.
func (r *recall) outdated(e store.Row) string {
	return cmp.Or(r.check(e.Evidence).outdated, r.check(e.Extra).outdated)
}

// check loads the evidence with a key, and compares its digests with the present ones. An error is left in r.err.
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
