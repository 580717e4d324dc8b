package trial

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/wire"
)

// args returns the flags for the test binary.
func (w *Worker) args(r Request) []string {
	if r.OnlyArgs != nil {
		return r.OnlyArgs
	}
	flags := &w.pool.project.Go.Flags
	args := []string{"-test.paniconexit0"}
	if r.FailFast {
		args = append(args, "-test.failfast")
	}
	// The timer behind -test.timeout keeps the runtime from seeing a deadlock, so only suites that may ask for their
	// deadline get one. It is set far off, because gomut's own clock allows for a busy machine and that timer does not.
	if flags.Timeout > 0 && w.pool.asksDeadline(r) {
		args = append(args, "-test.timeout="+max(flags.Timeout, gocmd.DefaultTimeout).String())
	}
	if flags.Run != "" {
		args = append(args, "-test.run="+flags.Run)
	}
	if skip := flags.SkipPattern(r.Skip); skip != "" {
		args = append(args, "-test.skip="+skip)
	}
	return slices.Concat(args, r.Args, flags.Test)
}

// An envKey holds the parts of a request that decide the cached part of the environment.
type envKey struct {
	dir  string
	home bool
}

// env returns the environment that go test would give the binary, but with the worker's own directories in it.
func (w *Worker) env(r Request) []string {
	key := envKey{w.dir(r), r.Room.Home}
	if w.envs[key] == nil {
		goEnv, temp := w.pool.project.Go.Env, w.runner.Temp
		env := append(gocmd.Environ(), "PWD="+key.dir, "GOMUT_WORKER="+strconv.Itoa(w.number%w.pool.size),
			"TMPDIR="+temp, "TMP="+temp, "TEMP="+temp, "GOTMPDIR=",
			"PATH="+filepath.Join(goEnv["GOROOT"], "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
		// With another HOME, the go command would look for its caches and settings there, so their real places are spelt out.
		if key.home {
			env = append(env, "HOME="+w.homeDir(), "XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "XDG_STATE_HOME=")
			for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOENV"} {
				env = append(env, name+"="+cmp.Or(goEnv[name], "off"))
			}
		}
		w.envs = map[envKey][]string{key: (&exec.Cmd{Env: env}).Environ()} // which drops duplicates
	}
	env := slices.Clip(w.envs[key])
	goEnv := w.pool.project.Go.Env
	switch {
	case r.Mutant != "":
		return append(env, wire.MutantVar+"="+r.Mutant)
	case slices.ContainsFunc(slices.Collect(maps.Keys(r.Patch)), func(path string) bool { return !fspath.Within(path, goEnv["GOMODCACHE"]) }):
		// A test that runs the go command on the user's own directory must see the patch too; see applyPatch.
		overlay := gocmd.Quote("-overlay=" + w.File(gocmd.OverlayName))
		return (&exec.Cmd{Env: append(env, "GOFLAGS="+goEnv["GOFLAGS"]+" "+overlay)}).Environ()
	}
	return env
}
