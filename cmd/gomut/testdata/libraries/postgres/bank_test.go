package bank

import (
	"database/sql"
	"os"
	"testing"
	"time"

	_ "github.com/lib/pq"
)

// open starts each test from the same table, as is usual. Two processes that do so at once make each other fail.
func open(t *testing.T) *sql.DB {
	db, err := sql.Open("postgres", os.Getenv("DATABASE_URL"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if _, err := db.Exec(`DROP TABLE IF EXISTS accounts;
		CREATE TABLE accounts (name text PRIMARY KEY, balance int, used timestamptz, flagged bool);
		INSERT INTO accounts VALUES ('ada', 100)`); err != nil {
		t.Fatal(err)
	}
	return db
}

func TestWithdrawAll(t *testing.T) {
	db := open(t)
	if !Withdraw(db, "ada", 100) {
		t.Fatal("refused")
	}
	time.Sleep(20 * time.Millisecond) // This leaves another process time to get in the way.
	if got := Balance(db, "ada"); got != 0 {
		t.Errorf("%d is left", got)
	}
}

func TestOverdraft(t *testing.T) {
	db := open(t)
	Rich(db, "ada")
	if Withdraw(db, "ada", 101) {
		t.Error("allowed")
	}
}
