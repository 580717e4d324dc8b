package probe

import (
	"bytes"
	"maps"
	"os"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial"
)

// presumeState takes a suite for stateful if it could be. The linker drops the function through which
// package net makes every socket, if that is unused.
func (s *Suite) presumeState() error {
	s.sharesFiles = s.sharesFiles || s.prober.Pool.AllowsMore()
	if s.Links["net"] != nil {
		binary, err := os.ReadFile(s.binary)
		if err != nil {
			return err
		}
		s.hasSockets = bytes.Contains(binary, []byte("\x00net.socket\x00"))
	}
	s.Stateful = s.sharesFiles || s.hasSockets
	return nil
}

// noteNetwork keeps what all passing runs of the whole suite have in common. A port that the system chose differs between them.
func (s *Suite) noteNetwork(run *trial.Outcome) {
	s.network.Private = s.network.Private && run.Network.Private && !run.Inputs.Has(trial.Unseen, "")
	maps.DeleteFunc(s.network.Ports, func(port int, _ bool) bool { return !run.Network.Ports[port] })
}

// reviewState clears a suite that is seen to talk only to itself, on ports that no other worker needs.
func (s *Suite) reviewState() {
	isPrivate := s.network.Private && len(s.network.Ports) == 0 && !s.serial.Load()
	s.Stateful = s.sharesFiles || s.hasSockets && !isPrivate
}

// touchesSharedFiles stands in for the sandbox's denials where there are none.
func (s *Suite) touchesSharedFiles(inputs trial.Inputs) bool {
	home, _ := os.UserHomeDir()
	goEnv := s.prober.Project.Go.Env
	shared := append(trial.SystemTemp(), "/tmp", home)
	for input := range inputs {
		if fspath.Within(input.Name, shared...) && !fspath.Within(input.Name, s.Module.Dir, goEnv["GOROOT"], goEnv["GOMODCACHE"]) {
			return true
		}
	}
	return false
}

// Hold waits for the suite's turn at state outside the process, and returns the function that ends the turn.
func (s *Suite) Hold() (release func()) {
	release, _ = s.Turn()
	return release
}

// Turn is Hold that also says whether the turn is exclusive.
func (s *Suite) Turn() (release func(), exclusive bool) {
	outside := &s.prober.outside
	switch {
	case !s.Stateful:
		return func() {}, false
	case s.isSerial():
		outside.Lock()
		return outside.Unlock, true
	}
	outside.RLock()
	return outside.RUnlock, false
}

func (s *Suite) isSerial() bool { return s.serial.Load() || s.prober.Pool.Size() == 1 }

// GoSerial makes the suite's later turns exclusive.
func (s *Suite) GoSerial() {
	if !s.serial.Swap(true) {
		s.notify(result.CodeSerial, "the tests of %s disturb each other across processes (a fixed port, a shared file, a database?), so they run "+
			"one at a time; GOMUT_WORKER lets each worker pick its own", s.Path)
	}
}
