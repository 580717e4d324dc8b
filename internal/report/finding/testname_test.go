package finding

import "testing"

func TestTestName(t *testing.T) {
	for name, want := range map[string]string{
		"":                           "",
		"example.com/m.TestMainMenu": "example.com/m.TestMainMenu",
		"example.com/m.TestMain":     "code outside any test of example.com/m (an initialiser or TestMain)",
	} {
		if got := TestName(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
