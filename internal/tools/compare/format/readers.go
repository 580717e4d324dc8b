package format

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/result"
)

// Gomut reads the output of `gomut run --report json`.
func Gomut(report []byte) ([]Mutant, error) {
	var doc result.Report
	if err := decode(report, "schema", &doc); err != nil {
		return nil, err
	}
	if doc.Schema != result.Schema {
		return nil, fmt.Errorf("it has schema %d, and this gomut reads schema %d", doc.Schema, result.Schema)
	}
	mutants := make([]Mutant, len(doc.Mutants))
	for i := range doc.Mutants {
		mutants[i] = Mutant{File: doc.Mutants[i].File, Status: doc.Mutants[i].Status}
	}
	return mutants, nil
}

// Gremlins reads the output of `gremlins unleash -o`.
func Gremlins(report []byte) ([]Mutant, error) {
	var doc struct {
		Files []struct {
			Name      string `json:"file_name"`
			Mutations []struct{ Status string }
		}
	}
	if err := decode(report, "go_module", &doc); err != nil {
		return nil, err
	}
	var entries []entry
	for _, file := range doc.Files {
		for _, m := range file.Mutations {
			entries = append(entries, entry{file.Name, m.Status})
		}
	}
	return vocabulary{
		"KILLED":      result.Killed,
		"LIVED":       result.Survived,
		"NOT COVERED": result.NotCovered,
		"TIMED OUT":   result.Timeout,
		"NOT VIABLE":  result.NotViable,
		"SKIPPED":     result.Ignored,
		"RUNNABLE":    result.Undecided,
	}.translate(entries)
}

// Gomu reads gomu's mutation-report.json.
func Gomu(report []byte) ([]Mutant, error) {
	var doc struct {
		Results []struct {
			Mutant struct{ FilePath string }
			Status string
		}
	}
	if err := decode(report, "results", &doc); err != nil {
		return nil, err
	}
	var entries []entry
	for _, r := range doc.Results {
		entries = append(entries, entry{r.Mutant.FilePath, r.Status})
	}
	return vocabulary{
		"KILLED":     result.Killed,
		"SURVIVED":   result.Survived,
		"TIMED_OUT":  result.Timeout,
		"NOT_VIABLE": result.NotViable,
		"ERROR":      result.Undecided,
	}.translate(entries)
}

// GoMutesting reads go-mutesting's report.json, which has a list for each status.
func GoMutesting(report []byte) ([]Mutant, error) {
	type list []struct {
		Mutator struct{ OriginalFilePath string }
	}
	var doc struct{ Killed, Escaped, Timeouted, Errored list }
	if err := decode(report, "escaped", &doc); err != nil {
		return nil, err
	}
	var mutants []Mutant
	add := func(listed list, status result.Status) {
		for _, m := range listed {
			mutants = append(mutants, Mutant{File: m.Mutator.OriginalFilePath, Status: status})
		}
	}
	add(doc.Killed, result.Killed)
	add(doc.Escaped, result.Survived)
	add(doc.Timeouted, result.Timeout)
	add(doc.Errored, result.Undecided)
	return mutants, nil
}

// CervoMutants reads cervomut's mutation-report.json.
func CervoMutants(report []byte) ([]Mutant, error) {
	var doc struct {
		Mutants []struct {
			Mutant struct{ File string }
			Status string
		}
	}
	if err := decode(report, "schema_version", &doc); err != nil {
		return nil, err
	}
	var entries []entry
	for _, m := range doc.Mutants {
		entries = append(entries, entry{m.Mutant.File, m.Status})
	}
	return vocabulary{
		"killed":           result.Killed,
		"memory_killed":    result.Killed, // This matches gomut's own killed/memory.
		"survived":         result.Survived,
		"not_covered":      result.NotCovered,
		"timed_out":        result.Timeout,
		"compile_error":    result.NotViable,
		"skipped":          result.Ignored,
		"ignored":          result.Ignored,
		"quarantined":      result.Ignored,
		"skipped_resource": result.Undecided,
		"pending_budget":   result.Undecided,
		"cached":           result.Undecided, // The tool did not judge it in this run.
	}.translate(entries)
}

// Stryker reads the mutation-testing-report-schema format.
func Stryker(report []byte) ([]Mutant, error) {
	var doc struct {
		Files map[string]struct {
			Mutants []struct{ Status string }
		}
	}
	if err := decode(report, "schemaVersion", &doc); err != nil {
		return nil, err
	}
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(doc.Files)) {
		for _, m := range doc.Files[name].Mutants {
			entries = append(entries, entry{name, m.Status})
		}
	}
	return vocabulary{
		"Killed":       result.Killed,
		"Survived":     result.Survived,
		"NoCoverage":   result.NotCovered,
		"Timeout":      result.Timeout,
		"CompileError": result.NotViable,
		"Ignored":      result.Ignored,
		"RuntimeError": result.Undecided,
		"Pending":      result.Undecided,
	}.translate(entries)
}
