package trial

import "testing"

func TestANameIsListedOnlyAsAWhole(t *testing.T) {
	for binary, want := range map[string]bool{
		"\x00os.chmod\x00":                true,
		"\x00myos.chmod\x00os.chmod\x00":  true, // The zero that ends the longer name also begins this one.
		"\x00myos.chmod\x00":              false,
		"\x00os.chmodAll\x00os.chown\x00": false,
	} {
		if got := listsName([]byte(binary), "os.chmod"); got != want {
			t.Errorf("%q: got %t", binary, got)
		}
	}
}
