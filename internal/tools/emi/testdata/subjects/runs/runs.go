// Package runs counts how often a test binary has run.
package runs

import (
	"flag"
	"os"
	"testing"
)

var file = flag.String("runs", "", "the file to count in")

// Count returns the number of this run, from 1. Call it once.
func Count(t *testing.T) int {
	marks, _ := os.ReadFile(*file)
	if err := os.WriteFile(*file, append(marks, '|'), 0o666); err != nil {
		t.Fatal(err)
	}
	return len(marks) + 1
}
