package compare

import (
	"encoding/json"
	"io"
	"runtime"
	"slices"
)

const schema = 1

// A Report is the outcome of a comparison.
type Report struct {
	Schema    int       `json:"schema"`
	Machine   Machine   `json:"machine"`
	Rows      []Row     `json:"rows"`
	Summaries []Summary `json:"summaries"`
}

// A Machine is where the times were taken.
type Machine struct {
	OS    string `json:"os"`
	Arch  string `json:"arch"`
	Cores int    `json:"cores"`
}

// NewReport summarizes rows, subject by subject.
func NewReport(rows []Row) *Report {
	r := &Report{
		Schema:    schema,
		Machine:   Machine{OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: runtime.NumCPU()},
		Rows:      append([]Row{}, rows...),
		Summaries: []Summary{},
	}
	for _, row := range rows {
		if !slices.ContainsFunc(r.Summaries, func(s Summary) bool { return s.Subject == row.Subject }) {
			r.Summaries = append(r.Summaries, Summarize(row.Subject, r.rowsOf(row.Subject)))
		}
	}
	return r
}

func (r *Report) rowsOf(subject string) []Row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.Subject != subject })
}

// WriteJSON writes the whole report.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}
