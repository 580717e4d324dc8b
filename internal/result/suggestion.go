package result

import "slices"

// A Suggestion is a test that is proved to kill some undetected mutants, and that is not in the code yet.
type Suggestion struct {
	Test    string   `json:"test"` // its name, without the package
	Module  string   `json:"module"`
	Package string   `json:"package"`
	File    string   `json:"file"` // the file that it belongs in, relative to the module's root
	Code    string   `json:"code"` // the function, without the imports that it needs
	Mutants []string `json:"mutants"`
	// IsRows says that the test exists, and that Code is new rows for its tables.
	IsRows bool `json:"rows,omitempty"`
}

// Title names the suggestion in a sentence.
func (s *Suggestion) Title() string {
	if s.IsRows {
		return "new rows for " + s.Test
	}
	return s.Test
}

// AttachSuggestions gives each finding the tests that kill any of its mutants.
func AttachSuggestions(findings []Finding, suggestions []Suggestion) {
	byMutant := map[string]*Suggestion{}
	for i := range suggestions {
		for _, id := range suggestions[i].Mutants {
			byMutant[id] = &suggestions[i]
		}
	}
	for i := range findings {
		for _, id := range findings[i].Mutants {
			if test := byMutant[id]; test != nil && !slices.Contains(findings[i].Suggested, test) {
				findings[i].Suggested = append(findings[i].Suggested, test)
			}
		}
	}
}
