package emi

import (
	"regexp"
	"strings"
)

// An observation is what one run of a suite showed.
type observation struct {
	failure string // empty for a pass
	excerpt string // of the output, after a failure
	failed  []string
	tests   map[string]record // by name, subtests too; "" for what was printed outside them
}

// A record is what one test did.
type record struct{ outcome, output string }

// frame matches the lines by which package testing says whose output follows, and how a test ended.
var frame = regexp.MustCompile(`^\s*(?:=== (RUN|CONT|NAME|PAUSE) *(\S*)|--- (PASS|FAIL|SKIP): (\S+) \([^)]*\))\s*$`)

// readOutput fills in the tests from what a binary printed with -test.v=test2json.
func (o *observation) readOutput(text string) {
	o.tests = map[string]record{}
	const framePrefix = "\x16" // Package testing puts it before its own lines, even if a test's last line had no line break.
	outside := &strings.Builder{}
	printed, current := map[string]*strings.Builder{"": outside}, ""
	for piece := range strings.SplitSeq(text, framePrefix) {
		for line := range strings.Lines(piece) {
			match := frame.FindStringSubmatch(line)
			switch {
			case match == nil:
				if to := printed[current]; to != nil {
					to.WriteString(line)
				}
			case match[1] == "RUN":
				current = match[2]
				printed[current] = &strings.Builder{}
			case match[1] != "":
				current = match[2]
			default:
				name := match[4]
				if from := printed[name]; from != nil {
					o.tests[name] = record{strings.ToLower(match[3]), from.String()}
				}
				current = name[:max(0, strings.LastIndex(name, "/"))]
			}
		}
	}
	o.tests[""] = record{output: outside.String()}
}
