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

// Prune deletes the verdicts and runs that are past the limits, and the evidence that nothing refers to any more. A verdict
// refers to evidence directly, and that evidence refers to the suites' versions in its JSON field "versions". The file does not
// shrink, but SQLite reuses the space.
func (s *Store) Prune() error {
	return s.update(func(tx *sql.Tx) error {
		_, err := tx.Exec(`
			DELETE FROM verdicts WHERE used < ?1 OR used < (SELECT used FROM verdicts ORDER BY used DESC LIMIT 1 OFFSET ?2);
			DELETE FROM evidence WHERE key NOT IN (SELECT evidence FROM verdicts UNION SELECT extra FROM verdicts UNION
				SELECT value FROM evidence AS used, json_each(CAST(used.body AS TEXT), '$.versions')
				WHERE used.key IN (SELECT evidence FROM verdicts) AND json_valid(CAST(used.body AS TEXT)));
			DELETE FROM runs WHERE dir NOT IN (SELECT dir FROM runs ORDER BY ended DESC LIMIT ?3)`,
			time.Now().Add(-keptFor).UnixMilli(), keptVerdicts, keptRuns)
		return err
	})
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
