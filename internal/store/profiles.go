package store

import (
	"database/sql"
	"errors"
	"time"
)

// The table of profiles is made when the first is saved. A release that does not know it never looks at it,
// so the store's format stays the same.
const profilesSchema = `CREATE TABLE IF NOT EXISTS profiles (key TEXT PRIMARY KEY, evidence BLOB NOT NULL, body BLOB NOT NULL, used INTEGER NOT NULL)`

// keptProfiles bounds the table, which has a row for each suite of each checkout and set of flags.
const keptProfiles = 2000

// A Profile is a stored probe result. Body is what the probe learnt of a suite, and Evidence lists the files and variables that
// its runs read. Both are opaque to the store.
type Profile struct{ Evidence, Body []byte }

// SaveProfile stores a profile in place of any other with that key.
func (s *Store) SaveProfile(key string, p Profile) error {
	return s.update(func(tx *sql.Tx) error {
		_, err := tx.Exec(profilesSchema+`;
			INSERT OR REPLACE INTO profiles VALUES (?1, ?2, ?3, ?4);
			DELETE FROM profiles WHERE key NOT IN (SELECT key FROM profiles ORDER BY used DESC LIMIT ?5)`,
			key, p.Evidence, p.Body, time.Now().UnixMilli(), keptProfiles)
		return err
	})
}

// Profile returns what SaveProfile stored under a key, or the zero Profile.
func (s *Store) Profile(key string) (p Profile, err error) {
	err = s.db.QueryRow(`SELECT 1 FROM sqlite_schema WHERE name = 'profiles'`).Scan(new(int))
	if err == nil {
		err = s.db.QueryRow(`SELECT evidence, body FROM profiles WHERE key = ?`, key).Scan(&p.Evidence, &p.Body)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return Profile{}, nil
	}
	return p, s.explain(err)
}
