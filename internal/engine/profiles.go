package engine

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/store/reuse"
)

// A storedProfile is what the store keeps of a suite, so that the next run or shard need not learn it again.
// Only the same build of gomut reads it, so its form is free to change.
type storedProfile struct {
	Profile    *probe.Profile
	Contents   contents
	Experience judge.Experience
}

// isSlow reports whether probing a suite takes longer than storing its profile and reading that back.
func (s *suite) isSlow() bool { return s.Profile.Whole.Wall >= 250*time.Millisecond }

// isWorthStoring reports whether to store a suite's profile. That of a quick suite serves only to spare its build after an edit
// to another suite. A suite that uses a service or a shared file is always probed again: the store cannot tell whether that has
// changed, and only a run of the whole suite shows that it still passes. A suite without a binary has learnt nothing new.
func (p *pass) isWorthStoring(s *suite) bool {
	return p.savesProfiles && !p.code.isStale && s.isProbed() && s.Profile.Schemata && s.binary != "" &&
		(s.isSlow() || len(p.code.project.Suites) > 1) && s.Trust.Access() == probe.Private
}

// storeNewProfile stores a slow suite's profile without waiting for the end of the pass, which may never come.
func (p *pass) storeNewProfile(s *suite) {
	if !s.isSlow() {
		return
	}
	if err := p.saveProfile(s); err != nil {
		p.scheduler.Fail(err)
	}
}

func (p *pass) saveProfile(s *suite) error {
	if !p.isWorthStoring(s) {
		return nil
	}
	// The probe's passes are counted in the experience, so the profile is stored with none. That also keeps a later run from
	// assuming that the whole suite passes: it must see the tests pass unmutated before it counts their failure as a kill.
	profile := *s.Profile
	profile.Passes = 0
	body, err := json.Marshal(storedProfile{&profile, s.contents, s.Trust.Experience()})
	if err != nil {
		return err
	}
	witness := reuse.Witness{Suite: s.Suite.Suite}
	witness.Inputs, _ = s.Trust.Evidence()
	return p.code.cache.SaveProfile(p.options.Store, witness, body)
}

// recallProfiles gives suites their stored profiles, where those hold.
func (p *pass) recallProfiles(suites []*suite) error {
	if !p.loadsProfiles || p.method == judge.ByRebuild {
		return nil
	}
	stored := make([]*storedProfile, len(suites))
	var group errgroup.Group
	group.SetLimit(p.budget.Processors)
	for i, s := range suites {
		// A profile is stored before the clash is found, and one without a binary needs the instructions to build it.
		if s.experience != nil && s.experience.Exclusive || s.binary == "" && s.builtBy == nil {
			continue
		}
		group.Go(func() (err error) {
			stored[i], err = p.loadProfile(s)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var recalled []*suite
	for i, s := range suites {
		if stored[i] != nil {
			p.adopt(&s.Suite, stored[i].Profile.With(s.Suite.Suite, s.binary), &stored[i].Experience)
			recalled = append(recalled, s)
		}
	}
	// These suites may never be built, which is when the others get this check.
	p.noteStale(len(recalled) > 0 && p.code.cache.SourcesChanged(projectSuites(recalled)))
	return nil
}

// loadProfile returns the stored profile of a suite, if one holds and fits the contents of its binary.
func (p *pass) loadProfile(s *suite) (*storedProfile, error) {
	body, err := p.code.cache.RecallProfile(p.options.Store, s.Suite.Suite)
	var stored storedProfile
	if err != nil || json.Unmarshal(body, &stored) != nil || stored.Profile == nil || !stored.fits(s.contents) {
		return nil, err
	}
	return &stored, nil
}

// fits reports whether the profile holds for a binary with the given contents, which may have fewer mutants. It does not if the
// compiler refused some schemata: the wrapper then gave up tracking their package, as it need not in a binary without them.
func (stored *storedProfile) fits(c contents) bool {
	return stored.Contents.Holds.cover(c.Holds) && slices.Equal(stored.Contents.Tracked, c.Tracked) &&
		(len(stored.Profile.Missing) == 0 || maps.Equal(stored.Contents.Holds, c.Holds))
}
