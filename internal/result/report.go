package result

// Schema is the version of the JSON format.
const Schema = 1

// A Report is the outcome of a run, or, without Summary and verdicts, a list of mutants.
type Report struct {
	Schema  int      `json:"schema"`
	Version string   `json:"gomut_version,omitempty"`
	Summary *Summary `json:"summary,omitempty"`
	Shard   *Shard   `json:"shard,omitempty"`
	// Quick is set for a run with --quick, in which a survivor has passed only the tests that infect it.
	Quick bool `json:"quick,omitempty"`
	// Notices are what the reader must know to trust the verdicts: flaky tests, skipped tests, fallbacks.
	// In JSON their texts and their codes are two arrays; see reportJSON.
	Notices []Notice `json:"notices,omitempty"`
	// GeneratedFiles counts the files left out for their "Code generated" header.
	GeneratedFiles int `json:"generated_files,omitempty"`
	// Gates and Findings are worked out anew whenever a report is written, and are nil until then.
	// The findings are in the order of their rank.
	Gates    []Gate    `json:"gates,omitempty"`
	Findings []Finding `json:"findings,omitzero"`
	// Suggestions are the tests that gomut suggest has found for the run's undetected mutants.
	Suggestions []Suggestion `json:"suggestions,omitempty"`
	// Changes is set for a run that has updated the stored last run, and says how the two differ.
	Changes *Changes `json:"changes,omitempty"`
	Mutants []Mutant `json:"mutants"`
}

// A Shard says which part of a run a report holds.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
	// Run identifies the mutants, sources and settings of the whole run; all its shards agree on it.
	Run string `json:"run"`
}
