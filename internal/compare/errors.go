package compare

import "fmt"

// A UsageError is a mistake in the options or the manifest.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

func usagef(format string, args ...any) error {
	return &UsageError{fmt.Sprintf(format, args...)}
}

// A SuiteError says that a subject does not build or pass unmutated, so that no tool's verdicts would mean anything.
type SuiteError struct {
	Subject string
	Output  string // the end of what go test printed
}

func (e *SuiteError) Error() string {
	return fmt.Sprintf("go test fails in a copy of %s; make it pass, then compare again:\n%s", e.Subject, e.Output)
}
