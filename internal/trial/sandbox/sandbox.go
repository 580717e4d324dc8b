// Package sandbox runs hostile processes: each in a group that ends with it, watched while it runs,
// and on Linux unable to write outside the places that it is given.
//
// On Linux a monitor also reports what the processes do to files and sockets, as [Event] values.
//
// A [Sandbox] has a [Runner] for each worker. A runner starts its processes from a starter, which is a thread of gomut that is
// under Landlock (confine_linux.go) and a seccomp filter (monitor_linux.go), so that they inherit both. A sampler then measures
// the process with its descendants, together called the tree, until it ends. If gomut itself dies, a separate process, the
// janitor, kills what is left and removes the files.
package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gomut/gomut/internal/sys/proctable"
	"github.com/gomut/gomut/internal/trial/scratch"
)

// JanitorCommand is the argument by which gomut's executable serves as [Janitor].
const JanitorCommand = "--janitor"

// A Sandbox is a temporary directory, and the promise that it and all processes started in it end with gomut.
type Sandbox struct {
	Dir      string
	janitor  *exec.Cmd
	lifeline io.Closer // the janitor's input, which ends when gomut does
	table    proctable.Cache
}

// Open makes a sandbox. Self is gomut's executable.
func Open(self string) (*Sandbox, error) {
	dir, err := os.MkdirTemp("", "gomut-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary directory; point TMPDIR at a writable one: %w", err)
	}
	s := &Sandbox{Dir: dir, janitor: exec.Command(self, JanitorCommand, dir)}
	s.janitor.SysProcAttr = detached()
	s.lifeline, err = s.janitor.StdinPipe()
	if err == nil {
		err = s.janitor.Start()
	}
	if err != nil {
		_ = os.Remove(dir)
		return nil, fmt.Errorf("cannot start the process that cleans up after gomut: %w", err)
	}
	return s, nil
}

// Close removes the directory. Every Runner must be closed.
func (s *Sandbox) Close() error {
	err := remove(s.Dir)
	_ = s.janitor.Process.Kill()
	_ = s.janitor.Wait()
	return err
}

// Janitor waits until gomut has died without closing its sandbox, and then cleans up.
func Janitor(lifeline io.Reader, dir string) error {
	if matched, _ := filepath.Match("gomut-*", filepath.Base(dir)); !matched {
		return fmt.Errorf("%s is not a sandbox", dir)
	}
	_, _ = io.Copy(io.Discard, lifeline)
	endHolders(blockName(dir, ""))
	return removeWhenQuiet(dir)
}

// blockName names a runner's shared memory, by which its processes can be found.
func blockName(sandboxDir, runner string) string { return filepath.Base(sandboxDir) + "-" + runner }

// remove removes a sandbox's directory and its runners' temporary directories.
func remove(dir string) error { return errors.Join(removeTemps(dir), scratch.Remove(dir)) }

// removeWhenQuiet tries for some seconds, since a compiler that gomut started may still be writing.
func removeWhenQuiet(dir string) (err error) {
	for range 50 {
		if err = remove(dir); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}
