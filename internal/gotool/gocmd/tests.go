package gocmd

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/gomut/gomut/internal/sys/cores"
)

// Exactly returns the pattern for -test.run or -test.skip that matches the given tests and no others. Package testing matches
// each level of a subtest's name separately, so "TestA/b" becomes "^TestA$/^b$".
func Exactly(tests []string) string {
	patterns := make([]string, len(tests))
	for i, test := range tests {
		patterns[i] = "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	}
	return strings.Join(patterns, "|")
}

// SkipPattern returns a value for -skip that leaves out the given tests and also those that the user's -skip matches. It is
// empty if there is nothing to skip.
func (f *Flags) SkipPattern(tests []string) string {
	if f.Skip == "" || len(tests) == 0 {
		return f.Skip + Exactly(tests)
	}
	return f.Skip + "|" + Exactly(tests)
}

// Workers returns how many test processes may run at a time. Asked is the value of --workers, or zero for one for each core.
// The go test flag -p 1 overrides it.
func (f *Flags) Workers(asked int) int {
	if f.Serial {
		return 1
	}
	return cmp.Or(asked, cores.Count())
}
