package textfile

import (
	"strings"
	"testing"
)

func TestReadAll(t *testing.T) {
	for name, saved := range map[string]string{
		"clean":     "é\nb\n",
		"crlf":      "é\r\nb\r\n",
		"bom":       "\ufeffé\nb\n",
		"utf-16 le": "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00",
		"utf-16 be": "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
	} {
		got, err := ReadAll(strings.NewReader(saved))
		if string(got) != "é\nb\n" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
