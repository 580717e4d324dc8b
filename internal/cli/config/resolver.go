package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/agnivade/levenshtein"
	"github.com/alecthomas/kong"
)

// Resolver checks the file against the flags of all commands, and returns a resolver that supplies the flags which the command
// line leaves unset. A flag tagged `config:"-"` cannot be set from the file.
//
// Pass the resolver to [kong.Context.AddResolver] in a BeforeResolve hook. By then -C has taken effect, so the right file is
// found.
func (f *File) Resolver(app *kong.Application) (kong.Resolver, error) {
	flags := map[string][]*kong.Flag{}
	collectFlags(app.Node, flags)
	var problems []error
	for _, s := range f.settings {
		if err := f.check(s, flags, app.HelpFlag); err != nil {
			problems = append(problems, f.errorAt(s.line, err))
		}
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	return kong.ResolverFunc(f.resolve), nil
}

func collectFlags(node *kong.Node, byName map[string][]*kong.Flag) {
	for _, flag := range node.Flags {
		byName[flag.Name] = append(byName[flag.Name], flag)
	}
	for _, child := range node.Children {
		collectFlags(child, byName)
	}
}

// check returns nil if a setting suits the flag of its name in at least one command.
func (f *File) check(s setting, flags map[string][]*kong.Flag, help *kong.Flag) error {
	if flags[s.key] == nil {
		names := append(slices.Sorted(maps.Keys(flags)), testFlagsKey)
		names = slices.DeleteFunc(names, func(name string) bool {
			return name != testFlagsKey && commandLineOnly(flags[name][0], help)
		})
		return fmt.Errorf("unknown key %q; the nearest is %q", s.key, nearest(s.key, names))
	}
	var err error
	for _, flag := range flags[s.key] {
		if commandLineOnly(flag, help) {
			return fmt.Errorf("%s can only be given on the command line", s.key)
		}
		if _, err = flagValue(flag, s.value, filepath.Dir(f.Path)); err == nil {
			break
		}
	}
	return err
}

// commandLineOnly reports whether a flag cannot be set from the file: it acts as soon as it is parsed, like -C and --help, or
// it is tagged `config:"-"`.
func commandLineOnly(flag, help *kong.Flag) bool {
	switch flag.Target.Interface().(type) {
	case kong.ChangeDirFlag, kong.VersionFlag:
		return true
	}
	return flag == help || flag.Tag.Get("config") == "-"
}

func nearest(word string, names []string) string {
	return slices.MinFunc(names, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
}

// resolve returns the file's value for a flag, or nil. Kong calls it only for the flags that are not on the command line.
func (f *File) resolve(ctx *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	i := slices.IndexFunc(f.settings, func(s setting) bool { return s.key == flag.Name })
	if i < 0 || conflictsWithCommandLine(ctx, flag) {
		return nil, nil
	}
	value, err := flagValue(flag, f.settings[i].value, filepath.Dir(f.Path))
	if err != nil {
		return nil, f.errorAt(f.settings[i].line, err)
	}
	return value, nil
}

// conflictsWithCommandLine reports whether the command line has a flag that cannot be combined with this one. The command line
// then wins: --whole-suite overrides quick = true in the file, and is no error.
func conflictsWithCommandLine(ctx *kong.Context, flag *kong.Flag) bool {
	return slices.ContainsFunc(ctx.Path, func(given *kong.Path) bool {
		return given.Flag != nil && slices.ContainsFunc(given.Flag.Xor, func(group string) bool {
			return slices.Contains(flag.Xor, group)
		})
	})
}
