// Package store keeps verdicts and the last report in an SQLite file. docs/store.md has the format.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

const (
	applicationID = 0x676f6d75 // "gomu"
	formatVersion = 1
)

const schema = `
CREATE TABLE verdicts (
	mutant   TEXT NOT NULL,
	basis    TEXT NOT NULL,
	verdict  TEXT NOT NULL,
	evidence TEXT NOT NULL,
	extra    TEXT NOT NULL,
	used     INTEGER NOT NULL,
	PRIMARY KEY (mutant, basis, evidence)
) WITHOUT ROWID;
CREATE TABLE evidence (key TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE runs (
	dir    TEXT PRIMARY KEY,
	module TEXT NOT NULL,
	scope  TEXT NOT NULL,
	report BLOB NOT NULL,
	ended  INTEGER NOT NULL
);`

// A Store is an open store. It is safe for concurrent use, also by several processes.
type Store struct {
	db   *sql.DB
	path string
}

// DefaultPath returns where the store is unless the user says otherwise.
func DefaultPath() (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fault.Usage(result.CodeBadStore, "there is no cache directory for the result store (%w); name a file with --store", err)
	}
	return filepath.Join(dir, "gomut", "store.db"), nil
}

// Files returns the files that make up the store at path.
func Files(path string) []string {
	return []string{path, path + "-wal", path + "-shm", path + "-journal"}
}

// Open opens the store at an absolute path, and creates it if there is none.
func Open(path string) (*Store, error) {
	switch info, err := os.Stat(path); {
	case err != nil: // SQLite creates the file, or says why it cannot.
	case info.IsDir():
		return nil, fault.Usage(result.CodeBadStore, "--store: %s is a directory; name a file, such as %s", path, filepath.Join(path, "store.db"))
	case info.Size() == 1: // SQLite would take this for an empty database, and overwrite it.
		return nil, (&Store{path: path}).explain(errDamaged)
	default:
		shareWriteAccess(path, info.Mode().Perm())
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, fault.Usage(result.CodeBadStore, "cannot make the result store's directory; name another place with --store: %w", err)
	}
	// A lost verdict is only judged again, so no commit waits for the disk. A run saves about the verdicts that it has read, and
	// a cache of up to 64 MiB still has their pages then.
	const options = "_txlock=immediate&_pragma=busy_timeout(60000)&_pragma=synchronous(normal)&_pragma=cache_size(-65536)"
	name := url.URL{Scheme: "file", Path: "/" + filepath.ToSlash(path), RawQuery: options}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{db, path}
	if err := s.prepare(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// shareWriteAccess gives SQLite's side files (-wal, -shm, -journal) the write permissions that the store has. When SQLite reads
// a read-only store, it creates them read-only too, and cannot remove them. They would keep the store read-only even after the
// user had made it writable again.
func shareWriteAccess(path string, storeMode fs.FileMode) {
	for _, name := range Files(path)[1:] {
		if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() && storeMode&0o222&^info.Mode() != 0 {
			_ = os.Chmod(name, info.Mode()|storeMode&0o222) // If this fails, so does the first write, and explain says what to do.
		}
	}
}

// prepare creates the tables in an empty file, and checks the format of any other. It writes nothing to a file that is not a store.
func (s *Store) prepare() error {
	err := s.update(func(tx *sql.Tx) error {
		var application, version, tables int
		if err := tx.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
			FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &tables); err != nil {
			return err
		}
		switch {
		case application == 0 && version == 0 && tables == 0:
			_, err := tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d; %s", applicationID, formatVersion, schema))
			return err
		case application != applicationID:
			return fault.Usage(result.CodeBadStore, "%s is a database, but not a result store; name another file with --store", s.path)
		case version != formatVersion:
			return fault.Usage(result.CodeBadStore, "the result store %s has format %d, from a newer gomut, and this one reads format %d; "+
				"upgrade gomut, or name another file with --store", s.path, version, formatVersion)
		}
		return nil
	})
	if err == nil {
		// This fails, instead of waiting, if another process is doing the same. That does no harm, as either kind of journal is safe.
		_, _ = s.db.Exec("PRAGMA journal_mode = wal")
	}
	return err
}

// update runs change in a transaction, and commits it unless change fails.
func (s *Store) update(change func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return s.explain(err)
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback()
		return s.explain(err)
	}
	return s.explain(tx.Commit())
}

var errDamaged = errors.New("its contents cannot be decoded")

// explain turns an error from the database into one that tells the user what to do. Other errors, and nil, pass unchanged.
func (s *Store) explain(err error) error {
	cause, isSQLite := errors.AsType[*sqlite.Error](err)
	switch {
	case errors.Is(err, errDamaged) || isSQLite && (cause.Code()&0xff == sqlite3.SQLITE_CORRUPT || cause.Code() == sqlite3.SQLITE_NOTADB):
		return fault.Usage(result.CodeBadStore, "the result store %s is damaged, or is not one (%w); it was left as it is: delete it, or name another file with --store", s.path, err)
	case isSQLite && cause.Code()&0xff == sqlite3.SQLITE_READONLY:
		return fault.Usage(result.CodeBadStore, "the result store %s is read-only (%w); make it writable, with its directory and any -wal and -shm files beside it, "+
			"or name another file with --store", s.path, err)
	case isSQLite:
		return fmt.Errorf("the result store %s: %w; check its disk, or name another file with --store", s.path, err)
	}
	return err
}

// Close closes the store.
func (s *Store) Close() error { return s.explain(s.db.Close()) }
