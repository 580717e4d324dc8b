package trial

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

var denial = regexp.MustCompile(`(?i)\b(open|openat|mkdir|mkdirat|remove|unlinkat|RemoveAll|rename|link|symlink|truncate|unix|create|touch) '?([^:']+)'?: (?:bind: )?permission denied`)

// deniedPath finds, in what a process printed, a write that only the sandbox has refused.
func (w *Worker) deniedPath(r Request, inputs Inputs, output string) string {
	if !strings.Contains(output, "ermission denied") || !sandbox.CanConfine() {
		return ""
	}
	writable := append([]string{w.runner.Dir}, w.pool.writableIn(r.Room)...)
	for _, match := range denial.FindAllStringSubmatch(output, -1) {
		path := fspath.From(w.dir(r), match[2])
		if target := fspath.Real(path); fspath.Within(target, writable...) || !sandbox.MayWrite(target) {
			continue
		}
		if original, inCopy := w.tree.Original(path); inCopy {
			path = original
		}
		// Tests make up such errors, to see how they are handled.
		leavesRecord := match[1] == "open" && filepath.IsAbs(match[2]) && !fspath.Within(path, w.runner.Dir)
		isMadeUp := leavesRecord && !inputs.Has(Open, path) && !inputs.Has(Unseen, "") && !w.pool.project.OpensUnseen(r.Suite)
		if !isMadeUp {
			return path
		}
	}
	return ""
}
