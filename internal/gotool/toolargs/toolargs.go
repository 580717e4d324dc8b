// Package toolargs reads and writes the command lines of the compiler and the linker.
package toolargs

import (
	"os"
	"slices"
	"strings"
)

// Args are the arguments of the compiler or the linker, as the go command writes them. They never hold a response file (@file):
// the go command uses one only when it starts a program that it knows as its own tool, and never for a -toolexec program. See
// useResponseFile in cmd/go.
type Args []string

// Value returns the value of a flag's last use, whether written -name=value or -name value.
func (a Args) Value(name string) string {
	for i, arg := range slices.Backward(a) {
		if value, ok := strings.CutPrefix(arg, name+"="); ok {
			return value
		}
		if arg == name && i+1 < len(a) {
			return a[i+1]
		}
	}
	return ""
}

// Has reports whether one of the flags is given, without a value.
func (a Args) Has(names ...string) bool {
	return slices.ContainsFunc(a, func(arg string) bool { return slices.Contains(names, arg) })
}

// Sanitized reports whether the build has the race detector or another sanitiser.
func (a Args) Sanitized() bool { return a.Has("-race", "-msan", "-asan") }

// SplitFiles separates the compiler's flags from the files at their end. It cannot go by the suffix .go alone,
// because a file from an overlay may have any name.
func (a Args) SplitFiles() (flags Args, files []string) {
	i := len(a)
	for i > 0 && !strings.HasPrefix(a[i-1], "-") {
		i--
	}
	if i > 0 && i < len(a) && a[i-1] != "-pack" && !strings.HasSuffix(a[i], ".go") { // This is the value of the last flag.
		i++
	}
	return slices.Clone(a[:i]), slices.Clone(a[i:])
}

// Fit returns args unchanged if they fit on a command line. Otherwise it writes them to a response file at path, and returns
// the one argument "@path". Quoted chooses the file format of Go 1.27 and later.
func Fit(args []string, path string, quoted bool) ([]string, error) {
	const limit = 30 << 10 // This is the go command's own limit.
	if len(strings.Join(args, "")) <= limit {
		return args, nil
	}
	// Go 1.26 reads an escaped argument from each line; Go 1.27 reads GCC's format.
	escape, quote := strings.NewReplacer(`\`, `\\`, "\n", `\n`), ""
	if quoted {
		escape, quote = strings.NewReplacer(`\`, `\\`, `"`, `\"`), `"`
	}
	var text strings.Builder
	for _, arg := range args {
		text.WriteString(quote + escape.Replace(arg) + quote + "\n")
	}
	return []string{"@" + path}, os.WriteFile(path, []byte(text.String()), 0o666)
}
