package compare

import (
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/tools/compare/format"
)

// Status says how a tool's run ended.
type Status string

// These are the statuses. All but StatusOK make a comparison not comparable.
const (
	StatusOK           Status = "ok"
	StatusNotInstalled Status = "not_installed"
	StatusFailed       Status = "failed"
	StatusNoReport     Status = "no_report"
	StatusBadReport    Status = "bad_report"
	StatusTimeLimit    Status = "time_limit"
	StatusMemoryLimit  Status = "memory_limit"
	StatusInterrupted  Status = "interrupted"
)

// A Row is one tool's run on one subject.
type Row struct {
	Subject string `json:"subject"`
	Tool    string `json:"tool"`
	Version string `json:"version"`

	// Target is what the user asked for, and EffectiveTarget what the tool was given under TargetMode. ManifestEquivalent says
	// that the two mean the same. ApplesToApplesKey joins the mode and the effective target, so rows that share it were given
	// the same task.
	Target             string `json:"target"`
	EffectiveTarget    string `json:"effective_target"`
	TargetMode         Mode   `json:"target_mode"`
	ManifestEquivalent bool   `json:"manifest_equivalent"`
	ApplesToApplesKey  string `json:"apples_to_apples_key"`

	Status Status `json:"status"`
	Figures

	Workers         int     `json:"workers"` // 0 where unknown
	WallSeconds     float64 `json:"wall_seconds"`
	CPUSeconds      float64 `json:"cpu_seconds"`
	PeakMemoryBytes uint64  `json:"peak_memory_bytes"`

	Command  []string `json:"command"`
	ExitCode int      `json:"exit_code"`
	// Remarks say what the tool could not do or did wrong. Each is a sentence without its subject, such as "was interrupted".
	Remarks []string `json:"findings,omitempty"`
	// Output is the end of what a tool printed, kept unless its status is ok.
	Output string `json:"output,omitempty"`
}

// Figures are recomputed from a report's mutants, by gomut's definitions.
type Figures struct {
	Total      int `json:"total"`
	Killed     int `json:"killed"`
	Survived   int `json:"survived"`
	NotCovered int `json:"not_covered"`
	TimedOut   int `json:"timed_out"`
	Errors     int `json:"errors"`
	NotViable  int `json:"not_viable"`
	Skipped    int `json:"skipped"` // ignored or equivalent
	// OutsideTarget counts the mutants that were tested in files beyond the effective target.
	OutsideTarget int `json:"outside_target"`

	Efficacy         *float64         `json:"efficacy"`
	MutationCoverage *float64         `json:"mutation_coverage"`
	Warnings         []result.Warning `json:"warnings"`
}

func figuresOf(mutants []format.Mutant, target scope) Figures {
	var counts result.Counts
	outside := 0
	for _, m := range mutants {
		counts.Add(m.Status)
		if tested := m.Status.Detected() || m.Status == result.Survived; tested && !target.holds(m.File) {
			outside++
		}
	}
	summary := counts.Summary()
	return Figures{
		Total:            counts.Total,
		Killed:           counts.Killed,
		Survived:         counts.Survived,
		NotCovered:       counts.NotCovered,
		TimedOut:         counts.Timeout,
		Errors:           counts.Undecided,
		NotViable:        counts.NotViable,
		Skipped:          counts.Ignored + counts.Equivalent,
		OutsideTarget:    outside,
		Efficacy:         summary.Efficacy,
		MutationCoverage: summary.Coverage,
		Warnings:         summary.Warnings,
	}
}
