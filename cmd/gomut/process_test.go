package main

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("gave up waiting for %s", what)
		}
	}
}

func awaitFiles(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, strings.Join(args, " "), func() bool {
		matches, err := filepath.Glob(ts.MkAbs(args[len(args)-1]))
		ts.Check(err)
		return (len(matches) == 0) == (args[0] == "-none")
	})
}

func awaitLine(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	pattern := regexp.MustCompile("(?m)" + args[2])
	eventually(ts, strings.Join(args, " "), func() bool {
		text, _ := os.ReadFile(ts.MkAbs(args[0])) // It may not be there yet.
		return len(pattern.FindAll(text, -1)) >= count
	})
}

func processesGone(ts *testscript.TestScript, _ bool, args []string) {
	pids, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if len(pids) == 0 {
		ts.Fatalf("no process was started")
	}
	for _, pid := range pids {
		eventually(ts, "the end of process "+pid.Name(), func() bool {
			status, err := os.ReadFile("/proc/" + pid.Name() + "/stat")
			return err != nil || strings.Contains(string(status), ") Z ")
		})
	}
}

func freePort(ts *testscript.TestScript, _ bool, args []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	ts.Setenv(args[0], port)
	ts.Check(listener.Close())
}
