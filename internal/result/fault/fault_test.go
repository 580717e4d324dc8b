package fault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/gomut/gomut/internal/result"
)

func TestCodes(t *testing.T) {
	tests := []struct {
		err  error
		code result.Code
		exit int
	}{
		{nil, "", 0},
		{CheckFailed(result.CodeScoreTooLow, "score too low"), "score-too-low", 1},
		{Usage(result.CodeBadFlag, "no such flag"), "bad-flag", 2},
		{fmt.Errorf("loading: %w", Usage(result.CodeNoPackage, "no such package")), "no-package", 2},
		{Baseline(result.CodeTestsFail, "tests fail"), "tests-fail", 3},
		{Usage(result.CodeBadConfig, "outer: %w", Baseline(result.CodeBuildFails, "inner")), "bad-config", 2},
		{errors.New("disk full"), "unfinished", 4},
		{context.DeadlineExceeded, "unfinished", 4},
		{Baseline(result.CodeBuildFails, "building: %w", context.Canceled), "interrupted", 130},
	}
	for _, tt := range tests {
		if code, exit := Code(tt.err), ExitCode(tt.err); code != tt.code || exit != tt.exit {
			t.Errorf("%v has the code %q and exits %d, want %q and %d", tt.err, code, exit, tt.code, tt.exit)
		}
	}
}

func TestTextAndCauseAreKept(t *testing.T) {
	err := Usage(result.CodeBadConfig, "reading %s: %w", "a.toml", fs.ErrNotExist)
	if err.Error() != "reading a.toml: file does not exist" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %q, wrapping ErrNotExist: %v", err, errors.Is(err, fs.ErrNotExist))
	}
}

func TestMessageHasTheCodeOnItsFirstLine(t *testing.T) {
	for text, want := range map[string]string{
		"they fail":          "they fail [tests-fail]",
		"they fail:\noutput": "they fail [tests-fail]:\noutput",
		"they fail\nfix it":  "they fail [tests-fail]\nfix it",
	} {
		if got := Message(Baseline(result.CodeTestsFail, "%s", text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
