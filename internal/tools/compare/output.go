package compare

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// An output is a file to write the report to.
type output struct {
	path  string
	write func(*Report, io.Writer) error
}

func (o Options) outputs() []output {
	if o.OutDir == "" {
		return nil
	}
	dir := fspath.From(o.Dir, o.OutDir)
	return []output{{filepath.Join(dir, "compare.json"), (*Report).WriteJSON}, {filepath.Join(dir, "compare.md"), (*Report).WriteMarkdown}}
}

func (out output) prepare() error {
	if info, err := os.Stat(out.path); err == nil && info.IsDir() {
		return fault.Usage(result.CodeBadOutput, "%s is a folder; move it, or name another --out", out.path)
	}
	if err := os.MkdirAll(filepath.Dir(out.path), 0o777); err != nil {
		return fault.Usage(result.CodeBadOutput, "cannot make the report's folder: %v; name another", err)
	}
	return nil
}

func (out output) save(report *Report) error {
	file, err := os.Create(out.path)
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return errors.Join(out.write(report, file), file.Close())
}
