package result

import "slices"

// A Suggestion is a test that is proved to kill some undetected mutants, and that is not in the code yet.
type Suggestion struct {
	Test    string   `json:"test"` // its name, without the package
	Module  string   `json:"module"`
	Package string   `json:"package"`
	File    string   `json:"file"` // that it belongs in, from the module's root
	Code    string   `json:"code"` // the function, without the imports that it needs
	Mutants []string `json:"mutants"`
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

// InheritSuggestions keeps those of an earlier report that still hold. A verdict is reused only if neither the code nor
// the tests have changed, so the test of such mutants is still missing, and still expects the right values.
func (r *Report) InheritSuggestions(earlier []Suggestion) {
	byID := r.MutantsByID()
	r.Suggestions = slices.DeleteFunc(slices.Clone(earlier), func(s Suggestion) bool {
		return slices.ContainsFunc(s.Mutants, func(id string) bool { return byID[id] == nil || !byID[id].Reused })
	})
}
