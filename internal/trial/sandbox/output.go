package sandbox

import (
	"io"
	"math"
	"os"
)

// maxOutput is the size past which the output so far is discarded, so that endless printing fills neither memory nor disk.
const maxOutput = 32 << 20

// createOutput returns a file for what processes print. It lies in memory where the system allows, since
// a panic prints its stack in hundreds of small writes.
func createOutput(dir string) (*os.File, error) {
	created, path, err := createMemoryFile(dir, "output")
	if err != nil {
		return nil, err
	}
	defer created.Close()
	return os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
}

// trimOutput empties the output if it has grown past limit.
func (r *Runner) trimOutput(limit int64) error {
	info, err := r.output.Stat()
	if err != nil || info.Size() <= limit {
		return err
	}
	return truncate(r.output)
}

// Output returns the start and the end of what the last process printed.
func (r *Runner) Output() string {
	const half = 32 << 10
	info, err := r.output.Stat()
	if err != nil {
		return ""
	}
	text := make([]byte, min(info.Size(), 2*half))
	_, _ = r.output.ReadAt(text, 0) // a short read leaves less to show
	if info.Size() > 2*half {
		_, _ = r.output.ReadAt(text[half:], info.Size()-half)
		text[half] = '\n'
	}
	return string(text)
}

// WholeOutput returns all that is kept of what the last process printed.
func (r *Runner) WholeOutput() ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(r.output, 0, math.MaxInt64))
}
