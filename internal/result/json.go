package result

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
)

// reportFields is a Report without its methods, so that encoding it does not call them again.
type reportFields Report

// reportJSON is a Report as the released format has it. That format has the notices as an array of strings,
// so their codes come in a second array of the same length.
//
// A field of this struct hides the embedded field of the same name, so a field that is added to Report needs no change here.
type reportJSON struct {
	*reportFields
	Notices     []string `json:"notices,omitempty"`
	NoticeCodes []Code   `json:"notice_codes,omitempty"`
	Mutants     []Mutant `json:"mutants"`
}

// WriteJSON writes the report with one mutant on each line. It holds only one mutant's JSON in memory at a time.
func (r *Report) WriteJSON(w io.Writer) error {
	out := bufio.NewWriter(w)
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	// emit writes before and then the value's JSON, without the suffix drop. The encoder ends each value with a newline.
	emit := func(before string, value any, drop string) error {
		buf.Reset()
		buf.WriteString(before)
		if err := enc.Encode(value); err != nil {
			return err
		}
		_, err := out.Write(bytes.TrimSuffix(buf.Bytes(), []byte(drop)))
		return err
	}

	// The head is the report without its mutants. Its JSON ends in "mutants":[]}, and dropping the "]}" leaves the array open for
	// the lines that follow.
	head := reportJSON{reportFields: (*reportFields)(r), Mutants: []Mutant{}}
	for _, notice := range r.Notices {
		head.Notices = append(head.Notices, notice.Text)
		head.NoticeCodes = append(head.NoticeCodes, notice.Code)
	}
	if err := emit("", head, "]}\n"); err != nil {
		return err
	}
	separator := "\n"
	for i := range r.Mutants {
		if err := emit(separator, &r.Mutants[i], "\n"); err != nil {
			return err
		}
		separator = ",\n"
	}
	if _, err := out.WriteString("\n]}\n"); err != nil {
		return err
	}
	return out.Flush()
}

// MarshalJSON makes [json.Marshal] agree with [Report.WriteJSON].
func (r *Report) MarshalJSON() ([]byte, error) {
	var buf bytes.Buffer
	err := r.WriteJSON(&buf)
	return buf.Bytes(), err
}

// UnmarshalJSON reads what [Report.WriteJSON] writes. Like [json.Unmarshal], it fills in what it can even if it returns an error.
func (r *Report) UnmarshalJSON(data []byte) error {
	decoded := reportJSON{reportFields: (*reportFields)(r)}
	err := json.Unmarshal(data, &decoded)
	r.Mutants, r.Notices = decoded.Mutants, nil
	for i, text := range decoded.Notices {
		notice := Notice{Text: text}
		// The codes are missing from older reports, and are out of step if a script has filtered the notices.
		if len(decoded.NoticeCodes) == len(decoded.Notices) {
			notice.Code = decoded.NoticeCodes[i]
		}
		r.Notices = append(r.Notices, notice)
	}
	return err
}

// A Failure is what gomut writes in place of a JSON report when an error leaves it with nothing to report.
type Failure struct {
	Code     Code   `json:"code"`
	Message  string `json:"message"`
	ExitCode int    `json:"exit_code"`
}

// WriteJSON writes the failure on one line, as the field "error" of an object that has no mutants.
func (f Failure) WriteJSON(w io.Writer) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(struct {
		Schema int     `json:"schema"`
		Error  Failure `json:"error"`
	}{Schema, f})
}
