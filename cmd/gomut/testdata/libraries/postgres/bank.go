// Package bank is a service whose tests share one table in a real Postgres.
package bank

import "database/sql"

func Withdraw(db *sql.DB, account string, amount int) bool {
	if amount > Balance(db, account) { // want boundary=killed negate=killed
		return false
	}
	exec(db, "UPDATE accounts SET balance = balance - $1 WHERE name = $2", amount, account) // want statement=killed
	exec(db, "UPDATE accounts SET used = now() WHERE name = $1", account)                   // want statement=survived
	if amount > 1000 {                                                                      // want boundary=survived negate=survived
		exec(db, "UPDATE accounts SET flagged = true WHERE name = $1", account) // want statement=not-covered
	}
	return true
}

func Balance(db *sql.DB, account string) (balance int) {
	check(db.QueryRow("SELECT balance FROM accounts WHERE name = $1", account).Scan(&balance)) // want statement=killed
	return balance
}

func Rich(db *sql.DB, account string) bool {
	return Balance(db, account) >= 1_000_000 // want boundary=survived negate=survived
}

func exec(db *sql.DB, query string, args ...any) {
	_, err := db.Exec(query, args...)
	check(err) // want statement=survived
}

func check(err error) {
	if err != nil { // want negate=killed
		panic(err)
	}
}
