package emi

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// A configuration is one way to build both the original and its variants.
type configuration struct {
	name string
	build.Setup
}

var assignment = regexp.MustCompile(`^([A-Z][A-Z0-9_]*)=\S*`)

// parseConfigurations returns the default configurations and then the user's.
func parseConfigurations(texts []string) ([]configuration, error) {
	all := []configuration{{name: "optimised"}}
	for _, text := range append([]string{"-gcflags=-N -l"}, texts...) {
		c, err := parseConfiguration(text)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(all, func(other configuration) bool { return other.name == c.name }) {
			all = append(all, c)
		}
	}
	return all, nil
}

// parseConfiguration reads a text such as "GOAMD64=v3 -gcflags=-N -l": environment variables, and then a -gcflags whose value
// is the rest of the text.
func parseConfiguration(text string) (configuration, error) {
	c := configuration{name: strings.TrimSpace(text)}
	rest := c.name
	for match := assignment.FindStringSubmatch(rest); match != nil; match = assignment.FindStringSubmatch(rest) {
		if slices.Contains([]string{"GOOS", "GOARCH", "GOFLAGS", "GOCACHE", "GOCACHEPROG", "GOTMPDIR"}, match[1]) {
			return c, fault.Usage(result.CodeBadFlag, "--configuration %q: %s cannot vary between configurations; set it for gomut as a whole", text, match[1])
		}
		c.Env, rest = append(c.Env, match[0]), strings.TrimSpace(rest[len(match[0]):])
	}
	if value, ok := strings.CutPrefix(rest, "-gcflags="); ok {
		c.GCFlags, rest = unquote(value), ""
	}
	if rest != "" || len(c.Env) == 0 && c.GCFlags == "" {
		return c, fault.Usage(result.CodeBadFlag, "cannot read --configuration %q; write variables and then -gcflags, as in 'GOAMD64=v3 -gcflags=-l'", text)
	}
	return c, nil
}

// unquote removes a pair of quotation marks around a value, as a shell would have done.
func unquote(value string) string {
	if n := len(value); n >= 2 && value[0] == value[n-1] && (value[0] == '\'' || value[0] == '"') {
		return value[1 : n-1]
	}
	return value
}
