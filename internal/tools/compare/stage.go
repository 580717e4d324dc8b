package compare

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/sys/proctree"
	"github.com/gomut/gomut/internal/tools/compare/freshcopy"
)

// A stage is a scratch folder with a fresh copy of a subject, for one tool's run. The copy has a new path, so the go command's
// caches hold nothing for the subject's own packages, while its dependencies stay cached.
type stage struct {
	scratch string
	dir     string // the copy of the subject's folder
	env     []string
}

func newStage(ctx context.Context, subject Subject) (*stage, error) {
	original, err := filepath.Abs(subject.Dir)
	if err == nil {
		original, err = filepath.EvalSymlinks(original)
	}
	if err != nil {
		return nil, fault.Usage(result.CodeBadManifest, "subject %q has no folder: %v", subject.Name, err)
	}
	out, err := goOutput(ctx, original, nil, "env", "-json", "GOMOD", "GOWORK")
	if err != nil {
		return nil, err
	}
	var found struct{ GOMOD, GOWORK string }
	if err := json.Unmarshal(out, &found); err != nil {
		return nil, fmt.Errorf("cannot read go env: %w", err)
	}
	definitions := slices.DeleteFunc([]string{found.GOMOD, found.GOWORK}, func(path string) bool {
		return path == "" || path == "off" || path == os.DevNull
	})
	if len(definitions) == 0 {
		return nil, fault.Usage(result.CodeNoModule, "%s is not in a Go module; name a folder at or below a go.mod", subject.Dir)
	}

	scratch, err := os.MkdirTemp("", "gomut-compare-")
	if err != nil {
		return nil, err
	}
	s := &stage{scratch: scratch}
	if err := s.fill(original, definitions, found.GOWORK); err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *stage) fill(original string, definitions []string, workspace string) error {
	// Tools report resolved paths, and on macOS the temp folder is behind a link.
	s.scratch = fspath.Real(s.scratch)
	copied, err := freshcopy.Make(filepath.Join(s.scratch, "src"), definitions...)
	if err != nil {
		return err
	}
	s.dir = copied.Path(original)
	temp := filepath.Join(s.scratch, "tmp")
	s.env = append(gocmd.Environ(), "PWD="+s.dir, "TMPDIR="+temp, "TMP="+temp, "TEMP="+temp)
	if slices.Contains(definitions, workspace) && os.Getenv("GOWORK") != "" {
		s.env = append(s.env, "GOWORK="+copied.Path(workspace))
	}
	return os.Mkdir(temp, 0o777)
}

// remove is best effort: a finished measurement is worth more than an error about the temp folder.
func (s *stage) remove() { _ = os.RemoveAll(s.scratch) }

// run runs args in the copy and returns the end of its output.
func (s *stage) run(ctx context.Context, args []string, timeout time.Duration, memory uint64) (proctree.Usage, string, error) {
	output, err := os.Create(filepath.Join(s.scratch, "output"))
	if err != nil {
		return proctree.Usage{}, "", err
	}
	defer output.Close()
	usage, err := proctree.Run(ctx, proctree.Command{
		Args: args, Dir: s.dir, Env: s.env, Output: output, Timeout: timeout, Memory: memory,
	})
	if err != nil {
		return usage, "", err
	}
	printed, err := tail(output)
	return usage, printed, err
}

func tail(file *os.File) (string, error) {
	const most = 2000
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-most), most))
	return strings.ToValidUTF8(strings.TrimSpace(string(text)), ""), err
}

func goOutput(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	out, err := (&gocmd.Go{Dir: dir}).Run(ctx, env, args...)
	if _, failed := errors.AsType[*gocmd.Failure](err); failed {
		return nil, fault.Usage(result.CodeGoUnusable, "go %s failed: %w", args[0], err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot run the go command in %s: %w", dir, err)
	}
	return out, nil
}
