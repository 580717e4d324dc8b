package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/gomut/gomut/internal/compare"
	"github.com/gomut/gomut/internal/progress"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/schemata"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCmd) Help() string {
	return `Examples:

  eval "$(gomut completion bash)"     in ~/.bashrc
  source <(gomut completion zsh)      in ~/.zshrc, after compinit
  gomut completion fish | source      in ~/.config/fish/config.fish`
}

func (c *completionCmd) Run(parsed *kong.Context, env *environment) error {
	script := map[string]func(*kong.Node) string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[c.Shell]
	_, err := io.WriteString(env.stdout, script(parsed.Model.Node))
	return err
}

// An offer is what a shell proposes for the value of a flag or an argument. The zero offer is nothing.
type offer struct {
	words  []string
	isList bool // of words, between commas
	paths  bool
}

func offerFor(v *kong.Value) offer {
	switch v.Target.Interface().(type) {
	case progress.Mode:
		return offer{words: asStrings(progress.Auto, progress.Fancy, progress.Plain, progress.Verbose, progress.Quiet)}
	case compare.Mode:
		return offer{words: asStrings(compare.ModeManifest, compare.ModePackageRoot, compare.ModeDiagnostic)}
	case []report.Target:
		return offer{words: report.Formats()}
	case kong.ChangeDirFlag:
		return offer{paths: true}
	}
	switch {
	case v.Enum != "":
		return offer{words: v.EnumSlice()}
	case v.Name == "operators":
		words := []string{"default", "all"}
		for _, op := range schemata.Operators() {
			words = append(words, string(op.Name), "-"+string(op.Name))
		}
		return offer{words: words, isList: true}
	}
	return offer{paths: v.Tag.Type == "path" || slices.Contains([]string{"packages", "test-packages", "file", "include", "exclude"}, v.Name)}
}

func asStrings[S ~string](values ...S) (words []string) {
	for _, value := range values {
		words = append(words, string(value))
	}
	return words
}

// argumentOffer serves for all of a command's arguments.
func argumentOffer(command *kong.Node) offer {
	if len(command.Positional) == 0 {
		return offer{}
	}
	return offerFor(command.Positional[len(command.Positional)-1])
}

func visibleCommands(root *kong.Node) []*kong.Node {
	return slices.DeleteFunc(slices.Clone(root.Children), func(n *kong.Node) bool { return n.Hidden })
}

func visibleFlags(flags ...[]*kong.Flag) []*kong.Flag {
	return slices.DeleteFunc(slices.Concat(flags...), func(f *kong.Flag) bool { return f.Hidden })
}

func spellings(f *kong.Flag) []string {
	if f.Short == 0 {
		return []string{"--" + f.Name}
	}
	return []string{"--" + f.Name, "-" + string(f.Short)}
}

func bashCompletion(root *kong.Node) string {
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

// Bash makes a word of each "=". The script keeps to bash 3, which macOS has.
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

func zshCompletion(root *kong.Node) string {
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

func fishCompletion(root *kong.Node) string {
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
