package sandbox

import "os"

// maxOutput is the size past which the output starts afresh, so that endless printing fills no disk.
const maxOutput = 32 << 20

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
func (r *Runner) WholeOutput() ([]byte, error) { return os.ReadFile(r.output.Name()) }
