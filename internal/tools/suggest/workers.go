package suggest

import (
	"context"

	"github.com/gomut/gomut/internal/trial"
)

// memoryLimit is the most memory, in bytes, that one process of the search may use. Without it, a made-up argument that serves as
// a size could allocate any amount.
const memoryLimit = 1 << 30

// workers lends out the workers of a pool, each to one caller at a time.
type workers struct {
	pool *trial.Pool
	free chan int // the numbers of the idle workers
}

func newWorkers(pool *trial.Pool) *workers {
	w := &workers{pool, make(chan int, pool.Size())}
	for n := range pool.Size() {
		w.free <- n
	}
	return w
}

// with calls use when a worker is free.
func (w *workers) with(ctx context.Context, use func(*trial.Worker) error) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case n := <-w.free:
		defer func() { w.free <- n }()
		worker, err := w.pool.Worker(n)
		if err != nil {
			return err
		}
		return use(worker)
	}
}
