package emi

import (
	"reflect"
	"testing"

	"github.com/gomut/gomut/internal/gotool/build"
)

func TestConfigurations(t *testing.T) {
	got, err := parseConfigurations([]string{"GOAMD64=v3", "-gcflags=-N -l", " GOTOOLCHAIN=local GOEXPERIMENT= -gcflags='all=-l -B'"})
	want := []configuration{
		{"optimised", build.Setup{}},
		{"-gcflags=-N -l", build.Setup{GCFlags: "-N -l"}},
		{"GOAMD64=v3", build.Setup{Env: []string{"GOAMD64=v3"}}},
		{"GOTOOLCHAIN=local GOEXPERIMENT= -gcflags='all=-l -B'", build.Setup{Env: []string{"GOTOOLCHAIN=local", "GOEXPERIMENT="}, GCFlags: "all=-l -B"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, text := range []string{"", "-N -l", "-gcflags=", "GOAMD64=v3 -race", "GOOS=plan9"} {
		if _, err := parseConfigurations([]string{text}); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
