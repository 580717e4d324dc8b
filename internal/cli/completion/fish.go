package completion

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// Fish returns the script for fish.
func Fish(root *kong.Node) string {
	quote := func(s string) string { return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(s) + "'" }
	values := func(o offer) string {
		switch {
		case o.isList:
			return " -f -a " + quote("(__gomut_list "+strings.Join(o.words, " ")+")")
		case o.paths:
			return " -F"
		}
		return " -f -a " + quote(strings.Join(o.words, " "))
	}
	var b strings.Builder
	addFlags := func(start string, flags []*kong.Flag) {
		for _, f := range visibleFlags(flags) {
			b.WriteString(start + " -l " + f.Name)
			if f.Short != 0 {
				b.WriteString(" -s " + string(f.Short))
			}
			if !f.IsBool() {
				b.WriteString(" -r" + values(offerFor(f.Value)))
			}
			b.WriteString(" -d " + quote(f.Help) + "\n")
		}
	}
	b.WriteString(fishPrelude)
	addFlags("complete -c gomut", root.Flags)
	for _, command := range visibleCommands(root) {
		fmt.Fprintf(&b, "complete -c gomut -n '__gomut_in \"\"' -a %s -d %s\n", command.Name, quote(command.Help))
		start := "complete -c gomut -n '__gomut_in " + command.Name + "'"
		b.WriteString(start + values(argumentOffer(command)) + "\n")
		addFlags(start, command.Flags)
	}
	return b.String()
}

const fishPrelude = `function __gomut_in -a command
	set -l words (commandline -opc)[2..]
	contains -- -- $words; and return 1
	while string match -q -- '-*' "$words[1]"
		contains -- $words[1] -C --dir; and set -e words[1]
		set -e words[1]
	end
	test "$words[1]" = "$command"
end
function __gomut_list
	set -l head (commandline -ct | string replace -r -- '^--[a-z-]+=' '' | string match -r -- '.*,')
	printf '%s\n' "$head"$argv
end
complete -c gomut -e
complete -c gomut -f
`
