package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/textfile"
)

// ReadFile reads the JSON report of a run. Its errors name the file.
func ReadFile(path string) (*result.Report, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	rep, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return rep, nil
}

const howToWrite = "write one with gomut run --report json=FILE"

// Parse decodes a report. Its errors are worded to follow the file's name, as in "r.json is empty".
func Parse(data []byte) (*result.Report, error) {
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("is empty, so it is no gomut report; " + howToWrite)
	case bytes.HasPrefix(data, []byte("{\x00")), bytes.HasPrefix(data, []byte("\x00{")):
		return nil, errors.New("is in UTF-16 without a byte order mark; convert it to UTF-8, or " + howToWrite)
	}
	var rep result.Report
	err := json.Unmarshal(data, &rep)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case isSyntax && syntax.Offset == int64(len(data)) && data[0] == '{':
		return nil, errors.New("is cut short, so it is no whole gomut report; " + howToWrite)
	case isSyntax:
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("is not a gomut JSON report (line %d: %w); %s", line, err, howToWrite)
	// Unmarshal goes on after a field of the wrong type, so rep.Schema is set even if a newer format has made err non-nil.
	case rep.Schema > result.Schema:
		return nil, fmt.Errorf("has schema %d, and this gomut reads up to %d; upgrade gomut", rep.Schema, result.Schema)
	case rep.Mutants == nil && bytes.Contains(data, []byte(`"exit_code"`)):
		return nil, errors.New("holds the error of a run that failed, not a report; " + howToWrite)
	case rep.Schema < 1 && (err == nil || rep.Mutants == nil), err == nil && rep.Mutants == nil:
		return nil, errors.New("is JSON, but not a gomut report; " + howToWrite)
	case err != nil:
		return nil, fmt.Errorf("is a damaged gomut report (%w); %s", err, howToWrite)
	case rep.Summary == nil:
		return nil, errors.New("is a list of mutants without verdicts, not a report; " + howToWrite)
	}
	for i := range rep.Mutants {
		m := &rep.Mutants[i]
		if m.Plain == (result.Edit{}) { // A script that rewrote the report may have dropped the field; the patch stands in.
			m.Plain = result.Edit{Start: m.Start, End: m.End, Line: m.Line, EndLine: m.Line + strings.Count(m.Original, "\n"), Text: m.Replacement}
		}
		if m.ID == "" || m.Status == "" {
			return nil, fmt.Errorf("is a damaged gomut report (mutant number %d lacks its id or status); %s", i+1, howToWrite)
		}
		if !m.Status.IsKnown() {
			return nil, fmt.Errorf("is a damaged gomut report (mutant %s has the unknown status %q); %s", m.ID, m.Status, howToWrite)
		}
	}
	return &rep, nil
}
