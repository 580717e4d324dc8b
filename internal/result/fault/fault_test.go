package fault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestExitCode(t *testing.T) {
	tests := []struct {
		err  error
		want int
	}{
		{nil, 0},
		{Finding("score too low"), 1},
		{Usage("no such flag"), 2},
		{fmt.Errorf("loading: %w", Usage("no such package")), 2},
		{Baseline("tests fail"), 3},
		{Usage("outer: %w", Baseline("inner")), 2},
		{errors.New("disk full"), 4},
		{context.DeadlineExceeded, 4},
		{Baseline("building: %w", context.Canceled), 130},
	}
	for _, tt := range tests {
		if got := ExitCode(tt.err); got != tt.want {
			t.Errorf("ExitCode(%v) = %d, want %d", tt.err, got, tt.want)
		}
	}
}

func TestMarksKeepTextAndCause(t *testing.T) {
	err := Usage("reading %s: %w", "a.toml", fs.ErrNotExist)
	if err.Error() != "reading a.toml: file does not exist" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %q, wrapping ErrNotExist: %v", err, errors.Is(err, fs.ErrNotExist))
	}
}
