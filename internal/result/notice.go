package result

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
)

// A Notice is something that the reader must know to trust the verdicts, such as a flaky test.
type Notice struct {
	Code Code   `json:"code"`
	Text string `json:"message"`
}

// Noticef returns a notice whose text is formatted as by [fmt.Sprintf].
func Noticef(code Code, format string, args ...any) Notice {
	return Notice{code, fmt.Sprintf(format, args...)}
}

// String returns the notice as it is shown to people: its text, and its code in brackets.
func (n Notice) String() string { return n.Code.Label(n.Text) }

// Compare orders notices by their text, so that a report does not depend on which test ran first.
func (n Notice) Compare(other Notice) int {
	return cmp.Or(cmp.Compare(n.Text, other.Text), cmp.Compare(n.Code, other.Code))
}

// UnmarshalJSON also accepts a bare JSON string, as a notice without a code.
func (n *Notice) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*n = Notice{}
		return json.Unmarshal(data, &n.Text)
	}
	type fields Notice // This type has no methods, so decoding it does not come back here.
	return json.Unmarshal(data, (*fields)(n))
}
