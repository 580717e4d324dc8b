package engine

import (
	"encoding/json"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/store/reuse"
)

// recall fills in the stored verdicts that hold because nothing has changed. It returns the former verdicts of the other mutants, by ID.
func (e *Engine) recall(sheet *verdicts, q Query) (map[string]reuse.Former, error) {
	p, pending := e.code.project, sheet.pending()
	formers := map[string]reuse.Former{}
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
			} else if former, ok := recalled.Former[m.ID]; ok {
				former.Verdict.ForgetKillers()
				formers[m.ID] = former
			}
		}
		if reusesAny {
			e.events.notify(recalled.Notices...)
		}
	}
	return formers, nil
}

// earlierOf returns a former verdict as the rules take it, or nil if it cannot stand.
func (p *pass) earlierOf(former reuse.Former, judges []*judge.Suite) *judge.Earlier {
	earlier := &judge.Earlier{Verdict: former.Verdict, Versions: map[string]*judge.Version{}}
	if former.Outdated != "" || p.method != judge.BySchema || json.Unmarshal(former.Footings, &earlier.Footings) != nil {
		return nil
	}
	for _, s := range judges {
		if _, restsOnIt := earlier.Footings[s.Path]; !restsOnIt {
			continue
		}
		version := p.version(former.Versions[s.Path])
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

// version returns nil for one that cannot be read, whose verdicts are then judged again.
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

// compareWithVersions completes a suite that has its profile.
func (p *pass) compareWithVersions(s *judge.Suite) {
	if s.Sharing == nil {
		s.Code = p.code.cache.Outline(s.Suite)
		s.Sharing = judge.NewSharing(s.Profile, s.Code)
	}
	for version := range s.Drifts {
		s.Drifts[version] = judge.NewDrift(s, version)
	}
}
