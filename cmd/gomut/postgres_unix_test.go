//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

// postgresDir returns the directory that holds the programs of a Postgres server, or "". Debian keeps them off PATH.
func postgresDir() string {
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	if found, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(found)
	}
	return ""
}

// startPostgres starts an empty server on a loopback port, which lasts as long as the script, and sets a variable to its URL.
func startPostgres(ts *testscript.TestScript, _ bool, args []string) {
	// The server's user may not be able to enter the script's own directory.
	data, err := os.MkdirTemp("", "gomut-postgres-")
	ts.Check(err)
	ts.Defer(func() { _ = os.RemoveAll(data) })

	var attr syscall.SysProcAttr
	if os.Geteuid() == 0 { // Postgres refuses to run as root.
		nobody, err := user.Lookup("nobody")
		ts.Check(err)
		uid, err := strconv.Atoi(nobody.Uid)
		ts.Check(err)
		gid, err := strconv.Atoi(nobody.Gid)
		ts.Check(err)
		ts.Check(os.Chown(data, uid, gid))
		attr.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	run := func(program string, args ...string) {
		cmd := exec.Command(filepath.Join(postgresDir(), program), append(args, "--pgdata", data)...)
		cmd.Dir, cmd.SysProcAttr = data, &attr
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
		if out, err := cmd.CombinedOutput(); err != nil {
			log, _ := os.ReadFile(filepath.Join(data, "log"))
			ts.Fatalf("%s: %v\n%s%s", program, err, out, log)
		}
	}

	freePort(ts, false, []string{"POSTGRES_PORT"})
	port := ts.Getenv("POSTGRES_PORT")
	run("initdb", "--username=test", "--auth=trust", "--no-sync")
	run("pg_ctl", "start", "--wait", "--log=log", "--options=-p "+port+" -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off")
	ts.Defer(func() { run("pg_ctl", "stop", "--wait", "--mode=fast") })
	ts.Setenv(args[0], "postgres://test@127.0.0.1:"+port+"/postgres?sslmode=disable")
}
