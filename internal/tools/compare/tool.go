package compare

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/bytesize"
)

const (
	defaultTimeout = time.Hour
	defaultMemory  = 4 << 30
)

// A Tool is one of the programs that are compared. Only Name is required.
type Tool struct {
	Name string `toml:"name"`
	// Kind is gomut, gremlins, gomu, go-mutesting, cervomut or stryker. It defaults to Name.
	Kind string `toml:"kind"`
	// Executable defaults to the kind's name, found on PATH.
	Executable string   `toml:"executable"`
	Args       []string `toml:"args"`
	// Report is where the tool writes, relative to its working folder.
	Report  string   `toml:"report"`
	Timeout Duration `toml:"timeout"`
	Memory  Size     `toml:"memory"`
	// Target replaces the subject's, in ModeDiagnostic only.
	Target Target `toml:"target"`
}

// A Duration is written as "90s" or "20m". It is a struct, as Size is,
// because the TOML decoder stores a bare number in an integer type without asking UnmarshalText.
type Duration struct{ time.Duration }

// UnmarshalText accepts a positive duration.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return refuse(text, `%q is not a time limit; write it as "90s" or "20m"`, text)
	}
	d.Duration = parsed
	return nil
}

// A Size is a limit on memory.
type Size struct{ bytesize.Size }

// UnmarshalText reads a size, and wraps an error so that the decoder adds its line.
func (s *Size) UnmarshalText(text []byte) error {
	if err := s.Size.UnmarshalText(text); err != nil {
		return refuse(text, "%v", err)
	}
	return nil
}

func (t Tool) kindName() string { return cmp.Or(t.Kind, t.Name) }

// check returns the tool's kind, and refuses settings that would break the protocol.
func (t Tool) check(mode Mode) (kind, error) {
	k, err := kindNamed(t.kindName())
	if err != nil {
		return kind{}, err
	}
	mentions := func(text string) bool {
		return slices.ContainsFunc(t.Args, func(arg string) bool { return strings.Contains(arg, text) })
	}
	switch {
	case len(t.Target) > 0 && mode != ModeDiagnostic:
		err = fault.Usage(result.CodeBadManifest, `tool %q has a target of its own, which mode %s forbids; remove it, or use mode "diagnostic"`, t.Name, mode)
	case k.name != strykerKind && mentions("--workers"):
		err = fault.Usage(result.CodeBadManifest, "tool %q has --workers in its args; set workers once, for all the tools", t.Name)
	case t.Report != "" && !filepath.IsLocal(t.Report):
		err = fault.Usage(result.CodeBadManifest, "the report of tool %q is outside the copy; give a path below the subject's folder", t.Name)
	case k.name == strykerKind && t.Executable == "":
		err = fault.Usage(result.CodeBadManifest, "tool %q needs an executable: any program that writes Stryker JSON", t.Name)
	case k.name == strykerKind && t.Report == "" && !mentions(reportPlaceholder):
		err = fault.Usage(result.CodeBadManifest, "tool %q has no report; put %s in its args, or set report to the file that it writes", t.Name, reportPlaceholder)
	}
	return k, err
}

// workers returns how many workers the tool uses of those it is offered, or 0 where that is unknown.
func (t Tool) workers(k kind, offered int) int {
	switch {
	case k.serial:
		return 1
	case strings.Contains(strings.Join(slices.Concat(k.args, t.Args), " "), workersPlaceholder):
		return offered
	}
	return 0
}

// versionOf returns a tool's version. It asks gomut for its own, and reads that of any other tool from the executable's build
// information, because Gremlins, when built by go install, calls itself "dev".
func versionOf(ctx context.Context, k kind, executable string) string {
	if k.name == gomutKind {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		out, err := exec.CommandContext(ctx, executable, "version").Output()
		if words := strings.Fields(string(out)); err == nil && len(words) > 1 {
			return words[1]
		}
	}
	if info, err := buildinfo.ReadFile(executable); err == nil && info.Main.Version != "" {
		return info.Main.Version
	}
	return "unknown"
}

// toolsOnPath returns gomut and each known tool that is installed.
func toolsOnPath() []Tool {
	var tools []Tool
	for _, k := range kinds() {
		if _, err := exec.LookPath(k.name); k.name == gomutKind || err == nil && k.name != strykerKind {
			tools = append(tools, Tool{Name: k.name})
		}
	}
	return tools
}
