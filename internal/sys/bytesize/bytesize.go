// Package bytesize reads a limit on memory as people write it.
package bytesize

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
)

// least is the smallest size that is accepted. No Go process runs in less, so a smaller figure must have lost its unit.
const least = 16 << 20

// A Size is a number of bytes, written as "512MiB" or "4GB".
type Size struct{ Bytes uint64 }

// UnmarshalText accepts a size in which a process can run.
func (s *Size) UnmarshalText(text []byte) error {
	parsed, err := humanize.ParseBytes(string(text))
	// Commas are refused, because the library drops them and would read "1,5GiB" as 15 GiB.
	if err != nil || parsed < least || slices.Contains(text, ',') {
		return fmt.Errorf(`%q is not a memory limit; write it as "1.5GiB" or "512MiB", at least %s`, text, Size{least})
	}
	s.Bytes = parsed
	return nil
}

func (s Size) String() string { return humanize.IBytes(s.Bytes) }
