package toolexec

import (
	"os"
	"slices"
	"strings"
)

// toolArgs are the arguments of the compiler or the linker, as the go command writes them.
// The go command passes them to a -toolexec program in full: useResponseFile in cmd/go goes by the name
// of the program that it starts, and knows only its own tools.
type toolArgs []string

// value returns the value of a flag's last use, whether written -name=value or -name value.
func (a toolArgs) value(name string) string {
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

func (a toolArgs) has(names ...string) bool {
	return slices.ContainsFunc(a, func(arg string) bool { return slices.Contains(names, arg) })
}

// instrumented reports whether the build has a sanitiser.
func (a toolArgs) instrumented() bool { return a.has("-race", "-msan", "-asan") }

// splitFiles separates the compiler's flags from the files at their end. A file from an overlay may have any name.
func (a toolArgs) splitFiles() (flags toolArgs, files []string) {
	i := len(a)
	for i > 0 && !strings.HasPrefix(a[i-1], "-") {
		i--
	}
	if i > 0 && i < len(a) && a[i-1] != "-pack" && !strings.HasSuffix(a[i], ".go") { // the last flag's value
		i++
	}
	return slices.Clone(a[:i]), slices.Clone(a[i:])
}

// fit returns args, or a response file with them in it if they are too long for a command line.
func fit(args []string, path string, quoted bool) ([]string, error) {
	const limit = 30 << 10 // the go command's own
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
