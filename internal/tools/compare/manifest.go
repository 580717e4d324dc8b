package compare

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/sys/textfile"
)

// A manifest says what to compare. Every tool runs on every subject.
type manifest struct {
	Mode     checkedMode `toml:"mode"`
	Workers  int         `toml:"workers"`
	Subjects []Subject   `toml:"subject"`
	Tools    []Tool      `toml:"tool"`
}

// A checkedMode is a Mode that is checked while it is decoded, because only then can an error name its line.
type checkedMode struct{ value Mode }

func (m *checkedMode) UnmarshalText(text []byte) error {
	m.value = Mode(text)
	if err := m.value.check(); err != nil {
		return refuse(text, "%v", err)
	}
	return nil
}

// A Subject is code to mutate.
type Subject struct {
	Name   string `toml:"name"`   // defaults to the folder's name
	Dir    string `toml:"dir"`    // a folder of a module; the tools start in its copy
	Target Target `toml:"target"` // defaults to ./...
}

func (s Subject) withDefaults() Subject {
	s.Name = cmp.Or(s.Name, filepath.Base(s.Dir))
	if len(s.Target) == 0 {
		s.Target = Target{"./..."}
	}
	return s
}

// UnmarshalText lets a manifest give the patterns as one string instead of a list.
func (t *Target) UnmarshalText(text []byte) error {
	if json.Valid(text) { // The decoder passes numbers and booleans here too.
		return refuse(text, `%s is not a target; write package patterns, such as "./..."`, text)
	}
	*t = strings.Fields(string(text))
	return nil
}

// readManifest reads the file at the absolute path, and makes the paths in it absolute too.
func readManifest(path string) (manifest, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return manifest{}, fault.Usage(result.CodeBadManifest, "cannot read the manifest: %v", err)
	}
	var m manifest
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&m); err != nil {
		return manifest{}, locate(path, data, err)
	}
	if len(m.Subjects) == 0 {
		return manifest{}, fault.Usage(result.CodeBadManifest, "%s lists no subject; add a [[subject]] with its dir", path)
	}
	for i, s := range m.Subjects {
		m.Subjects[i].Dir = fspath.From(filepath.Dir(path), s.Dir)
	}
	for i, t := range m.Tools {
		if t.Name == "" && t.Kind == "" {
			return manifest{}, fault.Usage(result.CodeBadManifest, `%s: [[tool]] number %d has no name; add one, such as name = "gremlins"`, path, i+1)
		}
		m.Tools[i].Name = cmp.Or(t.Name, t.Kind)
		if t.Executable != "" && t.Executable != filepath.Base(t.Executable) {
			m.Tools[i].Executable = fspath.From(filepath.Dir(path), t.Executable)
		}
	}
	return m, nil
}

// refuse returns an error for an UnmarshalText method, of a type from which the TOML decoder can tell the line. For an ordinary
// error it finds the line only if the value is a string.
func refuse(text []byte, format string, args ...any) error {
	return unstable.NewParserError(text, format, args...)
}

// locate words a decoding error as "file:line: problem".
func locate(path string, text []byte, err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var lines []string
		for _, unknown := range strict.Errors {
			line, _ := unknown.Position()
			key := unknown.Key()
			lines = append(lines, fmt.Sprintf("%s:%d: unknown key %q; %s", path, line, strings.Join(key, "."), keysBeside(key)))
		}
		return fault.Usage(result.CodeBadManifest, "%s", strings.Join(lines, "\n"))
	}
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := invalid.Position()
		problem := strings.TrimPrefix(invalid.Error(), "toml: ")
		if key := invalid.Key(); len(key) > 0 && strings.HasPrefix(problem, "cannot decode") { // The decoder's own message would name Go types.
			problem = fmt.Sprintf("%s must be %s", strings.Join(key, "."), typeOf(key[len(key)-1]))
		} else if stray := textfile.Stray(text, line, column); stray != nil && strings.Contains(problem, "U+") {
			problem = stray.Error()
		}
		return fault.Usage(result.CodeBadManifest, "%s:%d: %s", path, line, problem)
	}
	return fault.Usage(result.CodeBadManifest, "%s: %v", path, err)
}

// typeOf says in words what kind of value a key of the manifest takes.
func typeOf(key string) string {
	switch key {
	case "workers":
		return "a whole number, without quotes"
	case "args":
		return `a list of strings, such as ["--quick"]`
	case "subject", "tool":
		return "a table, headed [[" + key + "]]"
	}
	return "a string in quotes"
}

// keysBeside says which keys are valid in the table where an unknown key was found.
func keysBeside(key toml.Key) string {
	switch key[0] {
	case "subject":
		return "a [[subject]] takes name, dir and target"
	case "tool":
		return "a [[tool]] takes name, kind, executable, args, report, timeout, memory and target"
	}
	return "a manifest takes mode, workers, [[subject]] and [[tool]]"
}
