// Package format reads the mutants out of mutation tools' JSON reports.
// It never reads a tool's own totals, since each tool defines them differently.
package format

import (
	"encoding/json"
	"fmt"

	"github.com/gomut/gomut/internal/result"
)

// A Mutant is what every format says of one mutant.
type Mutant struct {
	File   string // as the tool wrote it: absolute, or relative to a folder of its choice
	Status result.Status
}

// A Reader decodes one format.
type Reader func(report []byte) ([]Mutant, error)

// decode unmarshals a report. It first checks for marker, a top-level key that only this format has, because any JSON object
// would otherwise pass for a report without mutants.
func decode(report []byte, marker string, into any) error {
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(report, &keys); err != nil {
		return err
	}
	if _, ok := keys[marker]; !ok {
		return fmt.Errorf("it has no %q key", marker)
	}
	return json.Unmarshal(report, into)
}

// A vocabulary maps a tool's status words to gomut's.
type vocabulary map[string]result.Status

// An entry is a mutant in its tool's own words.
type entry struct{ file, status string }

// translate converts each entry's status to gomut's. It refuses an unknown status, because a guess would silently skew the
// score.
func (v vocabulary) translate(entries []entry) ([]Mutant, error) {
	mutants := make([]Mutant, len(entries))
	for i, e := range entries {
		status, ok := v[e.status]
		if !ok {
			return nil, fmt.Errorf("a mutant of %s has the unknown status %q", e.file, e.status)
		}
		mutants[i] = Mutant{File: e.file, Status: status}
	}
	return mutants, nil
}
