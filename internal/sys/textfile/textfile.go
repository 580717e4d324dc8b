// Package textfile reads the files that users hand to gomut, however their editor or shell saved them.
package textfile

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the text of the named file, converted as by [ReadAll].
func Read(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return ReadAll(f)
}

// ReadAll returns r's text with LF line ends and no byte-order mark.
// UTF-16, which Windows PowerShell writes for ">", becomes UTF-8.
func ReadAll(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if !bytes.Contains(text, []byte("\n")) {
		// A bare CR counts as a line end only in a text that has no LF. Elsewhere, as in a diff, it may be part of a line.
		return bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), err
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
}
