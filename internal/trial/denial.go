package trial

import (
	"regexp"
	"strings"

	"github.com/gomut/gomut/internal/fspath"
	"github.com/gomut/gomut/internal/sandbox"
)

var denial = regexp.MustCompile(`(?i)\b(?:open|openat|mkdir|mkdirat|remove|unlinkat|RemoveAll|rename|link|symlink|truncate|unix|create|touch) '?([^:']+)'?: (?:bind: )?permission denied`)

// deniedPath finds, in what a process printed, a write that only the sandbox has refused.
func (w *Worker) deniedPath(r Request, output string) string {
	if !strings.Contains(output, "ermission denied") || !sandbox.CanConfine() {
		return ""
	}
	writable := append([]string{w.runner.Dir}, w.pool.writableIn(r.Room)...)
	for _, match := range denial.FindAllStringSubmatch(output, -1) {
		path := fspath.From(w.dir(r), match[1])
		if target := fspath.Real(path); !fspath.Within(target, writable...) && sandbox.MayWrite(target) {
			if original, inCopy := w.tree.Original(path); inCopy {
				return original
			}
			return path
		}
	}
	return ""
}
