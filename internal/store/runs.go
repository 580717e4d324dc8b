package store

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// A Scope is what a run was asked to do, as far as judging one of its mutants again, or updating a baseline, needs it.
type Scope struct {
	Dir          string       `json:"dir"`
	Patterns     []string     `json:"patterns"`
	Packages     []string     `json:"packages"` // the import paths that Patterns matched
	TestPatterns []string     `json:"test_patterns"`
	TestFlags    []string     `json:"test_flags"`
	OwnTests     bool         `json:"own_tests"`
	Roots        result.Roots `json:"roots"`
	// Extent is nil if the run picked among the mutants of a file, as a diff, a sample or a shard does.
	Extent *Extent `json:"extent,omitempty"`
}

// A Run is the last run in a Home.
type Run struct {
	Scope  Scope
	Report *result.Report
}

// SaveRun replaces a home's last run.
func (s *Store) SaveRun(home Home, run Run) error {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	scope, err := json.Marshal(run.Scope)
	if err = errors.Join(err, run.Report.WriteJSON(packer), packer.Close()); err != nil {
		return err
	}
	_, err = s.db.Exec("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", home.Dir, home.Module, string(scope), packed.Bytes(), time.Now().UnixMilli())
	return s.explain(err)
}

// SaveSuggestions replaces those of a home's last run. Another run may have become the last since they were asked for,
// so it keeps only the ones whose mutants that has undetected.
func (s *Store) SaveSuggestions(home Home, suggestions []result.Suggestion) error {
	run, err := s.LastRun(home)
	if run == nil {
		return err
	}
	byID := run.Report.MutantsByID()
	run.Report.Suggestions = slices.DeleteFunc(slices.Clone(suggestions), func(test result.Suggestion) bool {
		return !slices.ContainsFunc(test.Mutants, func(id string) bool { return byID[id] != nil && byID[id].Status.Undetected() })
	})
	return s.SaveRun(home, *run)
}

// runAt returns the run that was last saved for a home, or nil.
func (s *Store) runAt(home Home) (*storedRun, error) {
	var (
		run           storedRun
		dir           string
		scope, packed []byte
	)
	err := s.db.QueryRow(`SELECT dir, scope, report, ended FROM runs WHERE dir = ?1 OR module = ?2 AND module != ''
		ORDER BY dir = ?1 DESC, ended DESC LIMIT 1`, home.Dir, home.Module).Scan(&dir, &scope, &packed, &run.ended)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, s.explain(err)
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil || json.NewDecoder(unpacker).Decode(&run.Report) != nil || json.Unmarshal(scope, &run.Scope) != nil {
		return nil, s.explain(errDamaged)
	}
	move := func(path string) string {
		if rest := fspath.Below(dir, path); rest != "" {
			return filepath.Join(home.Dir, rest)
		}
		return path
	}
	run.elsewhere = dir != home.Dir
	run.Scope.Dir = move(run.Scope.Dir)
	for module, root := range run.Scope.Roots {
		run.Scope.Roots[module] = move(root)
	}
	return &run, nil
}
