// Package subject turns real code that is already on the machine into writable modules, for benchmarks and checks.
package subject

import (
	"context"
	"encoding/json"

	"github.com/gomut/gomut/internal/gotool/gocmd"
)

// goJSON runs the go command in dir, outside any workspace, and decodes what it prints.
func goJSON(ctx context.Context, dir string, into any, args ...string) error {
	out, err := goCommand(ctx, dir, args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}

func goCommand(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return (&gocmd.Go{Dir: dir}).Run(ctx, []string{"GOWORK=off"}, args...)
}
