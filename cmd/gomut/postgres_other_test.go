//go:build !unix

package main

import "github.com/rogpeppe/go-internal/testscript"

func postgresDir() string { return "" }

func startPostgres(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Fatalf("scripts start Postgres only on Unix; begin this one with [!postgres] skip")
}
