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

// A Scope is what a run was asked to do. It holds what is needed to judge one of the run's mutants again, or to update a
// baseline.
type Scope struct {
	Dir          string       `json:"dir"`
	Patterns     []string     `json:"patterns"`
	Packages     []string     `json:"packages"` // the import paths that Patterns matched
	TestPatterns []string     `json:"test_patterns"`
	TestFlags    []string     `json:"test_flags"`
	OwnTests     bool         `json:"own_tests"`
	Roots        result.Roots `json:"roots"`
	// Code has, by import path, a hash of each package with all that it imports.
	Code map[string]string `json:"code,omitempty"`
	// Extent is nil if the run selected only some mutants of a file, as a diff, a sample or a shard does.
	Extent *Extent `json:"extent,omitempty"`
}

// A Run is the last run in a Home.
type Run struct {
	Scope  Scope
	Report *result.Report
}

// InheritSuggestions takes over the suggested tests of an earlier run, which may be nil. A suggested test expects the results
// that the code gave at the time, so it is kept only if its package and all that it imports are unchanged.
func (r *Run) InheritSuggestions(earlier *Run) {
	if earlier != nil {
		r.KeepSuggestions(slices.DeleteFunc(slices.Clone(earlier.Report.Suggestions), func(test result.Suggestion) bool {
			return r.Scope.Code[test.Package] != earlier.Scope.Code[test.Package]
		}))
	}
}

// KeepSuggestions sets the run's suggested tests to those of the given ones that kill a mutant which the run left undetected.
func (r *Run) KeepSuggestions(suggestions []result.Suggestion) {
	byID := r.Report.MutantsByID()
	r.Report.Suggestions = slices.DeleteFunc(slices.Clone(suggestions), func(test result.Suggestion) bool {
		return !slices.ContainsFunc(test.Mutants, func(id string) bool { return byID[id] != nil && byID[id].Status.Undetected() })
	})
}

// ChangeRun calls change with a home's last run, or with nil if there is none, and stores the result unless that is nil. It all
// happens in one transaction, so two processes cannot overwrite each other's verdicts. The function must not use the store.
func (s *Store) ChangeRun(home Home, change func(last *Run) *Run) error {
	return s.update(func(tx *sql.Tx) error {
		last, err := lastRun(tx, home)
		if err != nil && !errors.Is(err, errDamaged) { // A damaged run is about to be replaced.
			return err
		}
		if run := change(last); run != nil {
			return saveRun(tx, home, run)
		}
		return nil
	})
}

// ReplaceRun stores a run as the last of its home. The run inherits the previous one's suggested tests, where they still hold.
func (s *Store) ReplaceRun(home Home, run *Run) error {
	return s.update(func(tx *sql.Tx) error {
		// Decoding a large report takes long, and most hold no suggestion.
		var mayInherit bool
		if err := tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM runs WHERE json_valid(scope) AND scope ->> 'has_suggestions')`).Scan(&mayInherit); err != nil {
			return err
		}
		if mayInherit {
			last, err := lastRun(tx, home)
			if err != nil && !errors.Is(err, errDamaged) {
				return err
			}
			run.InheritSuggestions(last)
		}
		return saveRun(tx, home, run)
	})
}

func saveRun(tx *sql.Tx, home Home, run *Run) error {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	scope, err := json.Marshal(struct {
		Scope
		HasSuggestions bool `json:"has_suggestions,omitempty"`
	}{run.Scope, len(run.Report.Suggestions) > 0})
	if err = errors.Join(err, run.Report.WriteJSON(packer), packer.Close()); err != nil {
		return err
	}
	_, err = tx.Exec("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", home.Dir, home.Module, string(scope), packed.Bytes(), time.Now().UnixMilli())
	return err
}

// A querier is the database, or a transaction on it.
type querier interface {
	QueryRow(query string, args ...any) *sql.Row
}

// runAt returns the run that was last saved for a home, or nil. If the run comes from another checkout of the module, its paths
// are moved to the home's directory.
func runAt(db querier, home Home) (*storedRun, error) {
	var (
		run           storedRun
		dir           string
		scope, packed []byte
	)
	err := db.QueryRow(`SELECT dir, scope, report, ended FROM runs WHERE dir = ?1 OR module = ?2 AND module != ''
		ORDER BY dir = ?1 DESC, ended DESC LIMIT 1`, home.Dir, home.Module).Scan(&dir, &scope, &packed, &run.ended)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil || json.NewDecoder(unpacker).Decode(&run.Report) != nil || json.Unmarshal(scope, &run.Scope) != nil {
		return nil, errDamaged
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
