package emi

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/cli/self"
)

// standIn is the argument by which the test binary serves as a -toolexec program. A fault's name follows it.
const standIn = "--stand-in"

// trigger is the dead statement without which the stand-in goes wrong.
const trigger = `println("trigger")`

func TestMain(m *testing.M) {
	self.Serve()
	if len(os.Args) > 3 && os.Args[1] == standIn {
		if err := runFaultyTool(os.Args[2], os.Args[3], os.Args[4:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(2)
		}
		return
	}
	os.Exit(m.Run())
}

func runFaultyTool(fault, tool string, args []string) error {
	// Only optimised builds go wrong, as with most real faults.
	if i := slices.IndexFunc(args, func(arg string) bool { return filepath.Base(arg) == "shop.go" }); i >= 0 && !slices.Contains(args, "-N") {
		text, err := os.ReadFile(args[i])
		if err != nil {
			return err
		}
		if !bytes.Contains(text, []byte(trigger)) {
			if fault == "crash" {
				return fmt.Errorf("%s:1:1: internal compiler error: stand-in", args[i])
			}
			from, to, _ := strings.Cut(fault, "=>")
			args[i] = filepath.Join(filepath.Dir(args[slices.Index(args, "-o")+1]), "shop.go")
			if err := os.WriteFile(args[i], bytes.Replace(text, []byte(from), []byte(to), 1), 0o666); err != nil {
				return err
			}
		}
	}
	cmd := exec.Command(tool, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}
