package gocmd

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestSettingsHoldWhatGoEnvWrote(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GOENV", filepath.Join(dir, "env"))
	for _, name := range []string{"CGO_CFLAGS", "CGO_LDFLAGS", "CGO_FFLAGS", "PKG_CONFIG", "CC"} {
		t.Setenv(name, "")
		value := "-Dwritten=" + name
		if _, err := (&Go{Dir: dir}).Run(t.Context(), nil, "env", "-w", name+"="+value); err != nil {
			t.Fatal(err)
		}
		g, err := Find(t.Context(), dir, nil)
		if err != nil || !slices.Contains(g.Settings(), value) {
			t.Fatalf("%s is not among %q: %v", name, g.Settings(), err)
		}
		t.Setenv(name, "-Dset")
		if g, err = Find(t.Context(), dir, nil); err != nil || slices.Contains(g.Settings(), value) {
			t.Fatalf("the environment does not replace %s in %q: %v", name, g.Settings(), err)
		}
	}
}
