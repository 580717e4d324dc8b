package engine

import (
	"context"
	"sync"
	"time"
)

// A timeLimit carries out --max-time. It lets the run go on past the limit until it has stored something new,
// since otherwise a limit below the time of the build and the probe would give the same empty report for ever.
type timeLimit struct {
	ctx          context.Context // ends when the time is up
	stop         context.CancelFunc
	noteProgress func() // says that something new was stored; ctx does not time out before the first call
}

func startTimeLimit(ctx context.Context, began time.Time, limit time.Duration) *timeLimit {
	l := &timeLimit{noteProgress: func() {}}
	l.ctx, l.stop = context.WithCancel(ctx)
	if limit > 0 {
		l.noteProgress = sync.OnceFunc(func() {
			if left := time.Until(began.Add(limit)); left > 0 {
				time.AfterFunc(left, l.stop)
			} else {
				l.stop()
			}
		})
	}
	return l
}
