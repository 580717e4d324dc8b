// Package completion writes shells' completion scripts from the grammar of the command line.
package completion

import (
	"slices"

	"github.com/alecthomas/kong"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/tools/compare"
	"github.com/gomut/gomut/schemata"
)

// An offer is what a shell proposes for the value of a flag or an argument. The zero offer is nothing.
type offer struct {
	words  []string
	isList bool // the value is several of the words, separated by commas
	paths  bool // the shell proposes file names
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

// argumentOffer returns what to propose for a command's arguments. One offer serves for all of them.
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
