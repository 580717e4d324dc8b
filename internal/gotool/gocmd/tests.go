package gocmd

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/gomut/gomut/internal/sys/cores"
)

// Exactly returns the pattern for -test.run or -test.skip that matches the given tests and no others.
// A name may be that of a subtest: package testing matches each level of it, between slashes, by itself.
func Exactly(tests []string) string {
	patterns := make([]string, len(tests))
	for i, test := range tests {
		patterns[i] = "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	}
	return strings.Join(patterns, "|")
}

// SkipPattern returns the value of -skip that leaves out some tests as well as the user's, or "" for none.
func (f *Flags) SkipPattern(tests []string) string {
	if f.Skip == "" || len(tests) == 0 {
		return f.Skip + Exactly(tests)
	}
	return f.Skip + "|" + Exactly(tests)
}

// Workers returns how many test processes may run at a time. Asked is gomut's own flag, or zero.
func (f *Flags) Workers(asked int) int {
	if f.Serial {
		return 1
	}
	return cmp.Or(asked, cores.Count())
}
