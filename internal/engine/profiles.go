package engine

import (
	"encoding/json"
	"time"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/store/reuse"
)

// A storedProfile is what the store keeps of a suite, so that the next run or shard need not learn it again.
// Only the same build of gomut reads it, so its form is free to change.
type storedProfile struct {
	Profile    *probe.Profile
	Holds      instructions
	Experience judge.Experience
}

// isWorthStoring reports whether to store a suite's profile. A quick suite is simply probed again. So is a suite that uses a
// service or a shared file: the store cannot tell whether that has changed, and only a run of the whole suite shows that it
// still passes.
func (p *pass) isWorthStoring(s *suite) bool {
	const quickSuite = 250 * time.Millisecond
	return p.savesProfiles && !p.code.isStale && s.isProbed() && s.Profile.Schemata &&
		s.Profile.Whole.Wall >= quickSuite && s.Trust.Access() == probe.Private
}

func (p *pass) storeNewProfile(s *suite) {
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
	body, err := json.Marshal(storedProfile{&profile, s.holds, s.Trust.Experience()})
	if err != nil {
		return err
	}
	witness := reuse.Witness{Suite: s.Suite.Suite}
	witness.Inputs, _ = s.Trust.Evidence()
	return p.code.cache.SaveProfile(p.options.Store, witness, body)
}

// loadProfile returns the stored profile of a suite, if one holds and covers the mutants in its binary.
func (p *pass) loadProfile(s *suite, binary string) (*storedProfile, error) {
	if !p.loadsProfiles || binary == "" {
		return nil, nil
	}
	body, err := p.code.cache.RecallProfile(p.options.Store, s.Suite.Suite)
	var stored storedProfile
	if err != nil || json.Unmarshal(body, &stored) != nil || stored.Profile == nil || !stored.Holds.cover(s.holds) {
		return nil, err
	}
	stored.Profile = stored.Profile.With(s.Suite.Suite, binary)
	return &stored, nil
}
