// Package config reads gomut.toml, which sets flags by their names.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/textfile"
)

const testFlagsKey = "test-flags"

// A File is a parsed gomut.toml. The zero File sets nothing.
type File struct {
	Path string
	// TestFlags stands in for what follows "--" on a command line that has nothing there.
	TestFlags []string

	settings []setting
}

type setting struct {
	key   string
	line  int
	value any
}

// Load reads the nearest gomut.toml from the absolute directory dir up to the root of its workspace
// or module. Gowork is the value of GOWORK. Where there is no file, it returns the zero File.
func Load(dir, gowork string) (*File, error) {
	path := find(dir, gowork)
	if path == "" {
		return &File{}, nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fault.Usage(result.CodeBadConfig, "reading the configuration: %w", err)
	}
	f := &File{Path: path}
	if err := f.parse(text); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) parse(text []byte) error {
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			return f.errorAt(line, cmp.Or(textfile.Stray(text, line, column), fmt.Errorf("%w\n%s", err, syntax.String())))
		}
		return fault.Usage(result.CodeBadConfig, "%s: %w", f.Path, err)
	}
	// Only the low-level parser knows the line of a key.
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		keys := parser.Expression().Key()
		keys.Next()
		key := string(keys.Node().Data)
		s := setting{key, parser.Shape(keys.Node().Raw).Start.Line, values[key]}
		if parser.Expression().Kind != unstable.KeyValue || !keys.IsLast() {
			return f.errorAt(s.line, fmt.Errorf("%q is a table; write each flag at the top level, like workers = 4", key))
		}
		if err := f.add(s); err != nil {
			return err
		}
	}
	return parser.Error()
}

func (f *File) add(s setting) error {
	if s.key != testFlagsKey {
		f.settings = append(f.settings, s)
		return nil
	}
	list, ok := s.value.([]any)
	if !ok || slices.ContainsFunc(list, func(item any) bool { return kindOf(item) != aString }) {
		return f.errorAt(s.line, errors.New(testFlagsKey+` must be a list of strings, like ["-race", "-tags=slow"]`))
	}
	for _, item := range list {
		f.TestFlags = append(f.TestFlags, fmt.Sprint(item))
	}
	return nil
}

func (f *File) errorAt(line int, err error) error {
	return fault.Usage(result.CodeBadConfig, "%s:%d: %w", f.Path, line, err)
}
