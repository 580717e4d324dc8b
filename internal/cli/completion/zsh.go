package completion

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// Zsh returns the script for zsh.
func Zsh(root *kong.Node) string {
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	action := func(o offer) string {
		switch {
		case o.isList:
			return "_sequence compadd - " + strings.Join(o.words, " ")
		case o.paths:
			return "_files"
		case len(o.words) > 0:
			return "(" + strings.Join(o.words, " ") + ")"
		}
		return " "
	}
	specs := func(flags []*kong.Flag) string {
		var b strings.Builder
		for _, f := range flags {
			for _, name := range spellings(f) {
				help, value := "["+strings.NewReplacer("[", `\[`, "]", `\]`).Replace(f.Help)+"]", ""
				if !f.IsBool() {
					value = ":" + f.Name + ":" + action(offerFor(f.Value))
					if strings.HasPrefix(name, "--") {
						name += "="
					}
				}
				if f.IsCumulative() {
					name = "*" + name
				}
				b.WriteString(" \\\n\t\t" + quote(name+help+value))
			}
		}
		return b.String()
	}
	var commands, cases strings.Builder
	for _, command := range visibleCommands(root) {
		fmt.Fprintf(&commands, "\t\t%s\n", quote(command.Name+":"+command.Help))
		fmt.Fprintf(&cases, "\t%s) _arguments -S%s %s ;;\n", command.Name, specs(visibleFlags(command.Flags, root.Flags)),
			quote("*:argument:"+action(argumentOffer(command))))
	}
	return fmt.Sprintf(zshScript, &commands, specs(visibleFlags(root.Flags)), &cases)
}

// The end of the script lets it serve both when it is sourced and as a file in $fpath.
const zshScript = `#compdef gomut
_gomut() {
	local curcontext=$curcontext state state_descr line
	local -A opt_args
	local -a subcommands=(
%s	)
	_arguments -C%s '1:command:->command' '*::argument:->argument' && return
	if [[ $state == command ]]; then
		_describe command subcommands
		return
	fi
	case $words[1] in
%s	esac
}
if [[ $funcstack[1] == _gomut ]]; then _gomut "$@"; else compdef _gomut gomut; fi
`
