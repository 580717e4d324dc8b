package result

import "fmt"

// A Code names a kind of notice or error. Scripts and tests match the code, so that the wording is free to improve.
// A code that has been released keeps its meaning.
type Code string

// A Notice is something that the reader must know to trust the verdicts, such as a flaky test.
type Notice struct {
	Code Code   `json:"code"`
	Text string `json:"message"`
}

// Noticef returns a notice whose text is formatted as by [fmt.Sprintf].
func Noticef(code Code, format string, args ...any) Notice {
	return Notice{code, fmt.Sprintf(format, args...)}
}
