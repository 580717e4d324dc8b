package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"time"
)

// Limits on what is kept.
const (
	keptPerMutant = 4 // so that switching between a few branches or flags finds its verdicts
	keptVerdicts  = 1_000_000
	keptRuns      = 20
	keptFor       = 90 * 24 * time.Hour
)

// Like the table of profiles, this one is made on first use, and a release that does not know it never looks at it.
const prunedSchema = `CREATE TABLE IF NOT EXISTS pruned (at INTEGER NOT NULL)`

// Prune deletes the verdicts and runs that are past the limits, and the evidence that nothing refers to any more. A verdict
// refers to evidence directly, and that evidence refers to the suites' versions in its JSON field "versions". The file does not
// shrink, but SQLite reuses the space.
//
// It reads the verdicts of all projects, which can take longer than a whole run after an edit. So it does nothing if the store has
// been pruned within the last hour.
func (s *Store) Prune() error {
	return s.update(func(tx *sql.Tx) error {
		now := time.Now()
		if isDue, err := isPruneDue(tx, now); !isDue || err != nil {
			return err
		}
		_, err := tx.Exec(`
			DELETE FROM verdicts WHERE used < ?1 OR used < (SELECT used FROM verdicts ORDER BY used DESC LIMIT 1 OFFSET ?2);
			DELETE FROM evidence WHERE key NOT IN (SELECT evidence FROM verdicts UNION SELECT extra FROM verdicts UNION
				SELECT value FROM evidence AS used, json_each(CAST(used.body AS TEXT), '$.versions')
				WHERE used.key IN (SELECT evidence FROM verdicts) AND json_valid(CAST(used.body AS TEXT)));
			DELETE FROM runs WHERE dir NOT IN (SELECT dir FROM runs ORDER BY ended DESC LIMIT ?3);
			DELETE FROM pruned;
			INSERT INTO pruned VALUES (?4)`,
			now.Add(-keptFor).UnixMilli(), keptVerdicts, keptRuns, now.UnixMilli())
		return err
	})
}

// isPruneDue disregards a time in the future, which a clock that was wrong may have left.
func isPruneDue(tx *sql.Tx, now time.Time) (isDue bool, err error) {
	if _, err = tx.Exec(prunedSchema); err == nil {
		err = tx.QueryRow(`SELECT NOT EXISTS (SELECT 1 FROM pruned WHERE at BETWEEN ? AND ?)`, now.Add(-time.Hour).UnixMilli(), now.UnixMilli()).Scan(&isDue)
	}
	return isDue, err
}

// Clean empties the store at path, if there is one, and shrinks its file.
func Clean(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	s, err := Open(path)
	if err != nil {
		return err
	}
	_, err = s.db.Exec("DELETE FROM verdicts; DELETE FROM evidence; DELETE FROM runs; DROP TABLE IF EXISTS profiles; VACUUM")
	return errors.Join(s.explain(err), s.Close())
}
