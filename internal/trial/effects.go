package trial

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// Effects are what a trial did beyond its own process and its worker's directories.
// Where the system does not let gomut see whether something happened, it is assumed to have happened.
type Effects struct {
	Children bool // it started another program than its own binary
	RunsGo   bool // one of those was the go command
	// SharesState says that it may have touched something that another worker can see: a port that the
	// system did not pick for it, a server that is not its own, or a file outside its worker's directories.
	SharesState bool
	// SharesOnlyPorts says that the ports of [Network.FixedPortTests] are known to be the only such thing.
	SharesOnlyPorts bool
}

func isGo(program string) bool { return strings.TrimSuffix(filepath.Base(program), ".exe") == "go" }

// effects completes what the observer has seen with what the harness has recorded.
func (w *Worker) effects(r Request, seen *observer, o *Outcome) Effects {
	e := seen.effects
	e.SharesState = e.SharesState || !o.Network.Private
	for input := range o.Inputs {
		// Another worker's mutant can change a file that this trial only reads.
		e.SharesState = e.SharesState || input.Kind != Variable && fspath.Within(input.Name, w.pool.allowWrite...)
	}
	e.SharesOnlyPorts = len(seen.binders) > 0 && !e.SharesState
	e.SharesState = e.SharesState || e.SharesOnlyPorts
	if o.monitored {
		return e
	}

	// Without a monitor, the harness has seen the test's own sockets and files, and nothing has seen its children's.
	e.Children = e.Children || r.Suite.MayStartPrograms() && (!r.Harness || o.Inputs.Has(Unseen, ""))
	e.SharesState = e.SharesState || e.Children || len(o.Network.Ports) > 0 || w.pool.HasSharedWritePaths() || r.Room.Temp != NoTemp
	for input := range o.Inputs {
		e.RunsGo = e.RunsGo || input.Kind == Open && isGo(input.Name)
		e.SharesState = e.SharesState || w.pool.isExposed(r, input.Name)
	}
	e.RunsGo = e.RunsGo || !r.Harness && w.pool.project.NamesGo(r.Suite)
	return e
}

// isHarmless reports whether writing to a path can never disturb another worker. That holds for the go command's caches, which
// it keeps safe for concurrent use, and for the allowed devices: a pseudo-terminal that a test opens is always a new one.
func (p *Pool) isHarmless(path string) bool {
	env := p.project.Go.Env
	return fspath.Within(path, devices()...) || fspath.Within(path, env["GOCACHE"], env["GOMODCACHE"]) ||
		fspath.Within(path, p.realCaches()...) || isGoTelemetry(path)
}

// isGoTelemetry reports whether a path is one of the counters that the go command updates if it can.
func isGoTelemetry(path string) bool {
	config, err := os.UserConfigDir()
	if err != nil {
		return false
	}
	// The command makes the directories on the way, too.
	dir := fspath.Real(filepath.Join(config, "go", "telemetry"))
	return fspath.Within(path, dir) || path == filepath.Dir(dir)
}
