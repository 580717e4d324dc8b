package trial

import (
	"os"
	"regexp"
	"strings"

	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// Without a monitor, gomut must guess from a process's output and its reads whether it was denied a write, found a port busy or
// used a shared file. A wrong guess can take a kill away or have a trial repeated, but never makes a kill.

var deniedMessage = regexp.MustCompile(`(?i)\b(?:open|openat|mkdir|mkdirat|remove|unlinkat|RemoveAll|rename|link|symlink|truncate|unix|create|touch) '?([^:']+)'?: (?:bind: )?permission denied`)

// reportedDenial looks for "permission denied" in a process's output, and returns a path that the user could write to but the
// sandbox does not allow. It returns "" if there is none.
func (w *Worker) reportedDenial(r Request, output string) string {
	if !strings.Contains(output, "ermission denied") || !sandbox.CanConfine() {
		return ""
	}
	writable := append([]string{w.runner.Dir, w.runner.Temp}, w.pool.writableIn(r.Room)...)
	for _, match := range deniedMessage.FindAllStringSubmatch(output, -1) {
		if path := fspath.Real(fspath.From(w.dir(r), match[1])); !fspath.Within(path, writable...) && sandbox.MayWrite(path) {
			return path
		}
	}
	return ""
}

// reportsBusyPort looks for the message of EADDRINUSE, and for that of its counterpart on Windows.
func reportsBusyPort(output string) bool {
	return strings.Contains(output, "address already in use") || strings.Contains(output, "Only one usage of each socket address")
}

// isExposed reports whether a trial that has touched a path may have written there, in a place that tests often share.
func (p *Pool) isExposed(r Request, path string) bool {
	if sandbox.CanConfine() {
		return false
	}
	env := p.project.Go.Env
	home, _ := os.UserHomeDir()
	return fspath.Within(path, append(SystemTemp(), "/tmp", home)...) && !fspath.Within(path, r.Suite.Module.Dir, env["GOROOT"], env["GOMODCACHE"])
}
