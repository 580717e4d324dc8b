package completion

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// Bash returns the script for bash.
func Bash(root *kong.Node) string {
	var values, others strings.Builder
	assign := func(o offer) string {
		return fmt.Sprintf("words='%s' list=%t paths=%t", strings.Join(o.words, " "), o.isList, o.paths)
	}
	add := func(name string, flags []*kong.Flag, arguments offer) {
		var names []string
		for _, f := range flags {
			names = append(names, spellings(f)...)
			if !f.IsBool() {
				fmt.Fprintf(&values, "\t%s:%s) %s ;;\n", name, strings.Join(spellings(f), "|"+name+":"), assign(offerFor(f.Value)))
			}
		}
		fmt.Fprintf(&others, "\t\t%s:-*) words='%s' ;;\n\t\t%[1]s:*) %[3]s ;;\n", name, strings.Join(names, " "), assign(arguments))
	}
	var names []string
	for _, command := range visibleCommands(root) {
		names = append(names, command.Name)
		add(command.Name, visibleFlags(command.Flags, root.Flags), argumentOffer(command))
	}
	add("", visibleFlags(root.Flags), offer{words: names})
	return fmt.Sprintf(bashScript, strings.Join(names, "|"), &values, &others)
}

// bashScript takes the names of the commands, the cases for flags' values, and the cases for flags and arguments. Bash splits
// the command line at each "=", which becomes a word of its own. The script keeps to bash 3, which macOS has.
const bashScript = `_gomut() {
	local cur=${COMP_WORDS[COMP_CWORD]} prev=${COMP_WORDS[COMP_CWORD-1]}
	local command= words= list=false paths=false head= word i
	COMPREPLY=()
	for ((i = 1; i < COMP_CWORD; i++)); do
		case ${COMP_WORDS[i]} in
		--) return ;;
		-C|--dir) ((i++)) ;;
		%s) command=${command:-${COMP_WORDS[i]}} ;;
		esac
	done
	if [[ $cur == = ]]; then
		cur=
	elif [[ $prev == = ]]; then
		prev=${COMP_WORDS[COMP_CWORD-2]}
	fi
	case $command:$prev in
%s	*)
		case $command:$cur in
%s		esac ;;
	esac
	if $list && [[ $cur == *,* ]]; then
		head=${cur%%,*}, cur=${cur##*,}
	fi
	for word in $words; do
		[[ $word == "$cur"* ]] && COMPREPLY+=("$head$word")
	done
	if $paths; then
		compopt -o filenames 2>/dev/null
		while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$cur")
	fi
	return 0
}
complete -F _gomut gomut
`
