package progress

import "fmt"

// A Mode says how much progress to show, and how.
type Mode string

// The modes.
const (
	// Auto is Fancy on a terminal and Plain elsewhere. The zero Mode means the same.
	Auto Mode = "auto"
	// Fancy redraws a bar in place, and shows survivors as they are found.
	Fancy Mode = "fancy"
	// Plain writes few enough lines for a CI log.
	Plain Mode = "plain"
	// Verbose is Plain with details and a line for each mutant.
	Verbose Mode = "verbose"
	// Quiet writes nothing.
	Quiet Mode = "quiet"
)

// UnmarshalText reads the value of --progress.
func (m *Mode) UnmarshalText(text []byte) error {
	switch mode := Mode(text); mode {
	case Auto, Fancy, Plain, Verbose, Quiet:
		*m = mode
		return nil
	}
	return fmt.Errorf("unknown progress mode %q: use auto, fancy, plain, verbose or quiet", text)
}
