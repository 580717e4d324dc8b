package engine

import (
	"encoding/json"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/store/reuse"
)

// recall fills in the stored verdicts that hold because nothing has changed. For each other mutant that has a stored verdict,
// it returns that earlier verdict, by ID. Package judge decides later whether the change affects it.
func (e *Engine) recall(sheet *verdicts, q Query) (map[string]reuse.Earlier, error) {
	p, pending := e.code.project, sheet.pending()
	earlierVerdicts := map[string]reuse.Earlier{}
	for _, pkg := range p.Packages {
		if len(pending[pkg.Path]) == 0 {
			continue
		}
		recalled, err := e.code.cache.Recall(e.options.Store, pkg, p.SuitesFor(pkg, e.options.OwnTests))
		if err != nil {
			return nil, err
		}
		reusesAny := false
		for _, m := range pending[pkg.Path] {
			if verdict, holds := recalled.Verdicts[m.ID]; holds {
				reusesAny, verdict.Reused = true, verdict.Provisional == ""
				if !e.options.AllKillers && !q.KeepKillers {
					verdict.ForgetKillers()
				}
				sheet.set(sheet.indexOf[m.ID], verdict, verdict.Reused)
			} else if earlier, ok := recalled.Earlier[m.ID]; ok {
				earlier.Verdict.ForgetKillers()
				earlierVerdicts[m.ID] = earlier
			}
		}
		if reusesAny {
			e.events.notify(recalled.Notices...)
		}
	}
	return earlierVerdicts, nil
}

// earlierOf decodes an earlier verdict for package judge, or returns nil if it cannot hold any more. It also notes, in each
// suite that the verdict rests on, the version that compareWithVersions must compare the suite with.
func (p *pass) earlierOf(stored reuse.Earlier, judges []*judge.Suite) *judge.Earlier {
	earlier := &judge.Earlier{Verdict: stored.Verdict, Versions: map[string]*judge.Version{}}
	if stored.Outdated != "" || p.method != judge.BySchema || json.Unmarshal(stored.Footings, &earlier.Footings) != nil {
		return nil
	}
	for _, s := range judges {
		if _, restsOnIt := earlier.Footings[s.Path]; !restsOnIt {
			continue
		}
		version := p.version(stored.Versions[s.Path])
		if version == nil {
			return nil
		}
		earlier.Versions[s.Path] = version
		if s.Drifts == nil {
			s.Drifts = map[*judge.Version]*judge.Drift{}
		}
		s.Drifts[version] = nil // It is filled in when the suite has a profile.
	}
	return earlier
}

// version reads a suite's version from the store. It returns nil if that fails, and the mutants concerned are then judged
// again.
func (p *pass) version(key string) *judge.Version {
	version, isKnown := p.versions[key]
	if !isKnown {
		if body, err := p.options.Store.Evidence(key); err != nil || json.Unmarshal(body, &version) != nil {
			version = nil
		}
		p.versions[key] = version
	}
	return version
}

// compareWithVersions fills in the fields of a suite that need its complete profile: the outline, what its tests share, and its
// drift from each version that an earlier verdict rests on.
func (p *pass) compareWithVersions(s *judge.Suite) {
	if s.Sharing == nil {
		s.Code = p.code.cache.Outline(s.Suite)
		s.Sharing = judge.NewSharing(s.Profile, s.Code)
	}
	for version := range s.Drifts {
		s.Drifts[version] = judge.NewDrift(s, version)
	}
}
