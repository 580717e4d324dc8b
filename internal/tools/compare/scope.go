package compare

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// A scope is the Go files of a target, under every name that a tool might give them:
// absolute, or relative to any folder above.
type scope map[string]bool

func (s scope) add(file string) {
	name := filepath.ToSlash(file)
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		s[name] = true
	}
}

func (s scope) holds(reported string) bool {
	name := filepath.ToSlash(filepath.Clean(reported))
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	return s[name]
}

// scopeOf lists target's files in the copy. It refuses a target that leads out of the copy,
// since the tool would then mutate the real files.
func (s *stage) scopeOf(ctx context.Context, subject string, target Target) (scope, error) {
	for _, pattern := range target {
		if pattern == "" || strings.HasPrefix(pattern, "-") || filepath.IsAbs(pattern) {
			return nil, fault.Usage(result.CodeNoPackage, "the target %q of %s is not a relative package pattern; write it like ./... or ./cart", pattern, subject)
		}
	}
	args := append([]string{"list", "-e", "-find", "-json=ImportPath,Dir,GoFiles,CgoFiles,IgnoredGoFiles"}, target...)
	out, err := goOutput(ctx, s.dir, s.env, args...)
	if err != nil {
		return nil, err
	}
	files := scope{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg struct {
			ImportPath, Dir                   string
			GoFiles, CgoFiles, IgnoredGoFiles []string
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("cannot read go list: %w", err)
		}
		if pkg.Dir == "" {
			return nil, fault.Usage(result.CodeNoPackage, "%s has no package %s; check the target", subject, pkg.ImportPath)
		}
		if !fspath.Within(pkg.Dir, s.scratch) {
			return nil, fault.Usage(result.CodeNoPackage, "package %s is not part of %s; make its module a subject", pkg.ImportPath, subject)
		}
		for _, name := range slices.Concat(pkg.GoFiles, pkg.CgoFiles, pkg.IgnoredGoFiles) {
			files.add(filepath.Join(pkg.Dir, name))
		}
	}
	if len(files) == 0 {
		return nil, fault.Usage(result.CodeNoPackage, "%s matches no package with code to mutate in %s; check the target and the mode", target, subject)
	}
	return files, nil
}
