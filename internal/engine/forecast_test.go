package engine

import (
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/selection"
)

func TestAdviceNamesWhatWouldHelp(t *testing.T) {
	const always = "--sample N, --shard K/N, --max-time DUR"
	computing := forecast{wall: time.Hour, workers: 2, busy: 1}
	waiting := forecast{wall: time.Hour, workers: 2, busy: 0.1, otherJudges: true}
	for _, c := range []struct {
		forecast forecast
		options  Options
		want     string
	}{
		{forecast{wall: longRun}, Options{}, ""},
		{computing, Options{MaxTime: time.Minute}, ""},
		{computing, Options{}, "--diff REF, --quick, " + always},
		{computing, Options{Quick: true, Selection: selection.Options{Diff: "main"}}, always},
		{waiting, Options{}, "--workers 8 (the tests mostly wait), --diff REF, --quick, --own-tests, " + always},
		{waiting, Options{Workers: 2, Selection: selection.Options{DiffFile: "-"}}, "--quick, --own-tests, " + always},
	} {
		if _, got, _ := strings.Cut(c.forecast.advice(c.options), ": "); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.forecast, got, c.want)
		}
	}
}
