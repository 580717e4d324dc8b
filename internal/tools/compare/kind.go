package compare

import (
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/tools/compare/format"
)

// These placeholders in a command line are filled in before a tool runs.
const (
	targetPlaceholder  = "{target}"
	workersPlaceholder = "{workers}"
	reportPlaceholder  = "{report}"
	scratchPlaceholder = "{scratch}"
)

const (
	gomutKind   = "gomut"
	strykerKind = "stryker"
)

// A kind is what is known of one tool: how to call it and how to read it.
type kind struct {
	name string // also the executable's
	args []string
	// report is the file that the tool writes, relative to its working folder. It is empty if an argument names the file.
	report string
	read   format.Reader
	// takesFolders is set where the argument is a folder rather than a package pattern.
	takesFolders bool
	serial       bool // the tool has only one worker
	// gateExit is the exit code, if any, of a run that finished but scored too low.
	gateExit int
	caveat   string // a remark for each of the tool's rows, on how it counts
}

func kinds() []kind {
	const lenient = "counts a mutant that does not compile as killed"
	return []kind{
		{
			name: gomutKind, read: format.Gomut, gateExit: 1,
			args: []string{"run", "--fresh", "--store", scratchPlaceholder + "/store.db", "--workers", workersPlaceholder,
				"--progress", "quiet", "--report", "json=" + reportPlaceholder},
		},
		{
			name: "gremlins", read: format.Gremlins, takesFolders: true, caveat: lenient,
			args: []string{"unleash", "--workers", workersPlaceholder, "--timeout-coefficient", "20", "-o", reportPlaceholder},
		},
		{
			name: "gomu", read: format.Gomu, takesFolders: true, report: "mutation-report.json",
			args: []string{"run", "--workers", workersPlaceholder, "--incremental=false", "--output", "json"},
		},
		{name: "go-mutesting", read: format.GoMutesting, serial: true, report: "report.json", caveat: lenient},
		{
			name: "cervomut", read: format.CervoMutants, report: ".cervomut-out/mutation-report.json", caveat: lenient,
			args: []string{"run", targetPlaceholder, "--policy", "ci-balanced", "--workers", workersPlaceholder, "--out", ".cervomut-out"},
		},
		{name: strykerKind, read: format.Stryker},
	}
}

func kindNamed(name string) (kind, error) {
	var names []string
	for _, k := range kinds() {
		if k.name == name {
			return k, nil
		}
		names = append(names, k.name)
	}
	return kind{}, fault.Usage(result.CodeBadManifest, "%q is not a known kind of tool; set kind to one of %s", name, strings.Join(names, ", "))
}

// commandLine joins the kind's arguments and extra ones, with the placeholders filled in. If no argument is {target}, the
// target goes last, or before a "--".
func (k kind) commandLine(extra []string, target Target, values *strings.Replacer) []string {
	template := slices.Concat(k.args, extra)
	if !slices.Contains(template, targetPlaceholder) {
		at := slices.Index(template, "--")
		if at < 0 {
			at = len(template)
		}
		template = slices.Insert(template, at, targetPlaceholder)
	}
	var args []string
	for _, arg := range template {
		if arg == targetPlaceholder {
			args = append(args, target...)
		} else {
			args = append(args, values.Replace(arg))
		}
	}
	return args
}
