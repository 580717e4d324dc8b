package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const logPrefix = "gomut: "

// The pause between two lines doubles, so that a long run does not flood the log. The longest pause stays below the time after
// which CI services end a job that prints nothing.
const (
	firstPause   = 10 * time.Second
	longestPause = 5 * time.Minute
)

// A heartbeat is the display for logs: a line now and then.
type heartbeat struct {
	mu      sync.Mutex
	out     io.Writer
	done    chan struct{}
	beating sync.WaitGroup
}

func startHeartbeat(out io.Writer, p *phase) *heartbeat {
	h := &heartbeat{out: out, done: make(chan struct{})}
	h.beating.Go(func() {
		for pause := firstPause; ; pause = min(2*pause, longestPause) {
			select {
			case <-h.done:
				return
			case <-time.After(pause):
			}
			s := p.tally()
			line := strings.Join(s.figures(), ", ")
			if s.total == 0 {
				line += " so far"
			}
			fmt.Fprintf(h, "%s%s: %s\n", logPrefix, s.name, line)
		}
	})
	return h
}

func (h *heartbeat) Write(lines []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.out.Write(lines)
}

func (h *heartbeat) stop() {
	close(h.done)
	h.beating.Wait()
}
