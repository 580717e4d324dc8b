package gocmd

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// DefaultTimeout is the default of go test's -timeout flag.
const DefaultTimeout = 10 * time.Minute

// Flags are the user's 'go test' flags, from GOFLAGS and the command line, sorted by who takes them.
type Flags struct {
	Build     []string // for the go command, except -gcflags, -overlay and -toolexec, which have their own fields
	GC        []string // the values of -gcflags, in order
	Overlay   Overlay
	Toolexec  string
	Test      []string // for the test binary
	Run, Skip string
	Timeout   time.Duration // of an unmutated run; zero for none
	Serial    bool          // -p 1

	// Notices tell the user of the flags that are accepted but not applied.
	Notices []result.Notice
}

// A destination says which program gomut passes a flag of go test on to.
type destination int

const (
	toBuild destination = iota
	toTest
	nowhere // The flag changes only what go test prints or keeps.
	refused
)

type knownFlag struct {
	to       destination
	hasValue bool
	refusal  string
}

// lookupFlag follows cmd/go/internal/test/testflag.go and AddBuildFlags in cmd/go/internal/work.
func lookupFlag(name string) (knownFlag, bool) {
	switch name {
	case "race", "msan", "asan", "cover", "trimpath", "linkshared", "modcacherw", "buildvcs":
		return knownFlag{to: toBuild}, true
	case "tags", "ldflags", "asmflags", "gcflags", "buildmode", "mod", "modfile", "overlay", "pgo", "pkgdir",
		"installsuffix", "covermode", "coverpkg", "toolexec", "p":
		return knownFlag{to: toBuild, hasValue: true}, true
	case "short", "fullpath", "v":
		return knownFlag{to: toTest}, true
	case "run", "skip", "parallel", "cpu", "timeout", "count", "shuffle":
		return knownFlag{to: toTest, hasValue: true}, true
	case "failfast", "json", "x", "a", "work", "benchmem", "artifacts":
		return knownFlag{to: nowhere}, true
	case "vet", "benchtime", "fuzztime", "fuzzminimizetime", "outputdir", "blockprofilerate", "memprofilerate", "mutexprofilefraction":
		return knownFlag{to: nowhere, hasValue: true}, true
	case "bench":
		return knownFlag{refused, true, "benchmarks do not judge mutants"}, true
	case "fuzz":
		return knownFlag{refused, true, "fuzzing gives other results on each run; the seeds of fuzz targets do judge mutants"}, true
	case "coverprofile", "cpuprofile", "memprofile", "blockprofile", "mutexprofile", "trace":
		return knownFlag{refused, true, "each mutant would overwrite the file"}, true
	case "exec", "o", "list", "compiler", "C":
		return knownFlag{refused, true, "gomut builds and starts the test binaries itself"}, true
	case "c", "n":
		return knownFlag{refused, false, "gomut builds and starts the test binaries itself"}, true
	}
	return knownFlag{}, false
}

// TakesValue reports whether a flag of 'go test', given without its dash, takes the next argument as its value.
func TakesValue(name string) bool {
	flag, _ := lookupFlag(name)
	return flag.hasValue
}

// IsFlag reports whether 'go test' knows a flag, given without its dash and value.
func IsFlag(name string) bool {
	_, ok := lookupFlag(name)
	return ok
}

// goflagsWord matches a word of GOFLAGS, which may be quoted as a whole.
var goflagsWord = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// ParseFlags reads GOFLAGS and then args. Relative paths start at dir.
func ParseFlags(dir, goflags string, args []string) (Flags, error) {
	f := Flags{Timeout: DefaultTimeout}
	for _, word := range goflagsWord.FindAllString(goflags, -1) {
		if word[0] == '\'' || word[0] == '"' {
			word = strings.Trim(word, word[:1])
		}
		// GOFLAGS may hold flags of other go commands.
		if name, value, _ := splitFlag(word); IsFlag(name) {
			if err := f.set(dir, name, value); err != nil {
				return f, fault.Usage(result.CodeBadTestFlag, "GOFLAGS: %w", err)
			}
		}
	}
	var own []string // flags that the tests define themselves, with their values, and all that follows -args
	for i := 0; i < len(args); i++ {
		name, value, hasValue := splitFlag(args[i])
		flag, known := lookupFlag(name)
		switch {
		case name == "args":
			own = append(own, args[i+1:]...)
			i = len(args)
			continue
		// An argument that is not a flag is allowed only as the value of the unknown flag just before it, as in "-db postgres".
		case name == "" && (len(own) == 0 || own[len(own)-1] != args[i-1] || strings.Contains(args[i-1], "=")):
			return f, fault.Usage(result.CodeBadTestFlag, "%q after -- is not a flag; packages go before the --", args[i])
		case !known:
			own = append(own, args[i])
			continue
		case flag.hasValue && !hasValue:
			if i++; i == len(args) {
				return f, fault.Usage(result.CodeBadTestFlag, "-%s needs a value", name)
			}
			value = args[i]
		}
		if err := f.set(dir, name, value); err != nil {
			return f, err
		}
	}
	f.Test = append(f.Test, own...)
	return f, nil
}

// splitFlag takes "-name=value" apart, and treats -test.run like -run. The name is empty if the argument is not a flag.
func splitFlag(arg string) (name, value string, hasValue bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	name, value, hasValue = strings.Cut(strings.TrimLeft(arg, "-"), "=")
	if short, ok := strings.CutPrefix(name, "test."); ok && IsFlag(short) {
		name = short
	}
	return name, value, hasValue
}

func (f *Flags) set(dir, name, value string) (err error) {
	flag, _ := lookupFlag(name)
	if !flag.hasValue {
		value = cmp.Or(value, "true")
	}
	switch name {
	case "gcflags":
		f.GC = append(f.GC, value)
	case "overlay":
		f.Overlay, err = readOverlay(dir, value)
	case "toolexec":
		f.Toolexec = value
	case "run":
		f.Run = value
	case "skip":
		f.Skip = value
	case "p":
		f.Serial = value == "1"
	case "timeout":
		if f.Timeout, err = time.ParseDuration(value); err != nil {
			return fault.Usage(result.CodeBadTestFlag, "-timeout: %w", err)
		}
	case "count":
		if value != "1" {
			return fault.Usage(result.CodeBadTestFlag, "cannot honour -count=%s: gomut decides how often tests run; leave it out", value)
		}
	case "shuffle":
		f.Notices = slices.DeleteFunc(f.Notices, func(n result.Notice) bool { return n.Code == result.CodeShuffleIgnored })
		if _, err := strconv.ParseInt(value, 10, 64); err != nil && value != "on" && value != "off" {
			return fault.Usage(result.CodeBadTestFlag, "-shuffle takes off, on or a number, not %q", value)
		}
		if value != "off" {
			f.Notices = append(f.Notices, result.Noticef(result.CodeShuffleIgnored,
				"-shuffle=%s is not applied: the tests run in their written order, so that each run gives the same verdicts", value))
		}
	default:
		switch flag.to {
		case toBuild:
			f.Build = append(f.Build, "-"+name+"="+value)
		case toTest:
			f.Test = append(f.Test, "-test."+name+"="+value)
		case refused:
			return fault.Usage(result.CodeBadTestFlag, "cannot honour -%s: %s; leave it out", name, flag.refusal)
		case nowhere:
		}
	}
	return err
}

// Has reports whether a build flag is given, and not as false.
func (f *Flags) Has(name string) bool {
	for _, flag := range slices.Backward(f.Build) {
		if value, ok := strings.CutPrefix(flag, "-"+name+"="); ok {
			on, err := strconv.ParseBool(value)
			return on || err != nil
		}
	}
	return false
}
