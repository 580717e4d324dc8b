package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/result"
)

// An Entry is a stored verdict, with what it depends on.
type Entry struct {
	Mutant  string
	Basis   string // a hash of the code and settings
	Verdict result.Verdict
	// Footings says which functions the verdict rests on. The store does not look into it.
	Footings json.RawMessage
	// Evidence and Extra are keys for [Store.Evidence]. The first leads to a list of the files and variables that the unmutated
	// runs read, and the second to those that only the mutant's trials read. Either may be empty.
	Evidence, Extra string
}

// A storedVerdict is the JSON in an entry's row. Footings is an extra field, which a release that does not know it ignores.
type storedVerdict struct {
	*result.Verdict
	Footings *json.RawMessage `json:"footings,omitempty"`
}

// A Row is an [Entry] whose verdict has not been decoded. Of a mutant's several entries a run mostly needs one, and the other
// fields tell which.
type Row struct {
	Mutant, Basis, Evidence, Extra string
	Used                           time.Time // when it was last saved; Prune drops the oldest
	verdict                        []byte
}

// Rows returns the entries of the mutants whose IDs start with prefix, by ID and the newest first. The query finds the
// prefix as a range of the primary key, since '~' sorts after every character of an ID.
func (s *Store) Rows(prefix string) (map[string][]Row, error) {
	rows, err := s.db.Query(`SELECT mutant, basis, verdict, evidence, extra, used FROM verdicts WHERE mutant > ?1 AND mutant < ?1 || '~'`, prefix)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	found := map[string][]Row{}
	for rows.Next() {
		var (
			r    Row
			used int64
		)
		if rows.Scan(&r.Mutant, &r.Basis, &r.verdict, &r.Evidence, &r.Extra, &used) != nil {
			return nil, s.explain(errDamaged)
		}
		r.Used = time.UnixMilli(used)
		found[r.Mutant] = append(found[r.Mutant], r)
	}
	for _, ofMutant := range found {
		slices.SortStableFunc(ofMutant, func(a, b Row) int { return b.Used.Compare(a.Used) })
	}
	return found, s.explain(rows.Err())
}

// Decode returns the whole entry of a row.
func (s *Store) Decode(r Row) (Entry, error) {
	e := Entry{Mutant: r.Mutant, Basis: r.Basis, Evidence: r.Evidence, Extra: r.Extra}
	if json.Unmarshal(r.verdict, &storedVerdict{&e.Verdict, &e.Footings}) != nil {
		return e, s.explain(errDamaged)
	}
	return e, nil
}

// HasAny reports whether a mutant whose ID starts with prefix has a verdict whose [Entry.Basis] is among bases.
func (s *Store) HasAny(prefix string, bases []string) (found bool, err error) {
	list, err := json.Marshal(bases)
	if err == nil {
		err = s.db.QueryRow(`SELECT EXISTS (SELECT 1 FROM verdicts WHERE mutant > ?1 AND mutant < ?1 || '~' AND basis IN (SELECT value FROM json_each(?2)))`,
			prefix, string(list)).Scan(&found)
	}
	return found, s.explain(err)
}

// Evidence returns what Save stored under a key, or nil.
func (s *Store) Evidence(key string) (body []byte, err error) {
	if err = s.db.QueryRow("SELECT body FROM evidence WHERE key = ?", key).Scan(&body); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return body, s.explain(err)
}

// Save stores entries and the evidence that they name, in one transaction. It marks each entry as used now, and
// drops a mutant's oldest entries beyond keptPerMutant.
func (s *Store) Save(entries []Entry, evidence map[string][]byte) error {
	return s.update(func(tx *sql.Tx) error {
		for key, body := range evidence {
			if _, err := tx.Exec("INSERT OR IGNORE INTO evidence VALUES (?, ?)", key, body); err != nil {
				return err
			}
		}
		insert, err := tx.Prepare("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?)")
		if err != nil {
			return err
		}
		trim, err := tx.Prepare(`DELETE FROM verdicts WHERE mutant = ?1 AND used < ?3 AND
			used <= (SELECT used FROM verdicts WHERE mutant = ?1 ORDER BY used DESC LIMIT 1 OFFSET ?2)`)
		if err != nil {
			return err
		}
		now := time.Now().UnixMilli()
		// In the table's own order, each page is visited once.
		for _, e := range slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int { return strings.Compare(a.Mutant, b.Mutant) }) {
			verdict, err := json.Marshal(storedVerdict{&e.Verdict, &e.Footings})
			if err == nil {
				_, err = insert.Exec(e.Mutant, e.Basis, string(verdict), e.Evidence, e.Extra, now)
			}
			if err == nil {
				_, err = trim.Exec(e.Mutant, keptPerMutant, now)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Forget drops the verdicts that rest on the evidence with the given keys.
func (s *Store) Forget(keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	list, err := json.Marshal(keys)
	if err == nil {
		_, err = s.db.Exec(`WITH keys AS (SELECT value FROM json_each(?)) DELETE FROM verdicts WHERE evidence IN keys OR extra IN keys`, string(list))
	}
	return s.explain(err)
}

// A Distrust describes verdicts that can no longer be believed.
type Distrust struct {
	KillsBy     []string // tests, named as in KilledBy
	SurvivorsOf []string // packages, each given by the prefix of its mutants' IDs
}

// Covers reports whether the verdict of the mutant with an ID is among those described.
func (d Distrust) Covers(id string, v result.Verdict) bool {
	return slices.Contains(d.KillsBy, v.KilledBy) ||
		v.Status == result.Survived && slices.ContainsFunc(d.SurvivorsOf, func(prefix string) bool { return strings.HasPrefix(id, prefix) })
}

// ForgetDistrusted drops the verdicts that d covers.
func (s *Store) ForgetDistrusted(d Distrust) error {
	lists, err := json.Marshal(d)
	if err == nil {
		_, err = s.db.Exec(`DELETE FROM verdicts WHERE verdict ->> 'killed_by' IN (SELECT value FROM json_each(?1, '$.KillsBy'))
			OR verdict ->> 'status' = ?2 AND EXISTS (SELECT 1 FROM json_each(?1, '$.SurvivorsOf') WHERE instr(mutant, value) = 1)`,
			string(lists), string(result.Survived))
	}
	return s.explain(err)
}
