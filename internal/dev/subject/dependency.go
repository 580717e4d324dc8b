package subject

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// Dependency copies a module that the module in projectDir requires into dest, which must be new or empty.
// It downloads what the copy's tests need, so that no later measurement includes that.
func Dependency(ctx context.Context, projectDir, modulePath, dest string) error {
	var module struct{ Dir string }
	if err := goJSON(ctx, projectDir, &module, "list", "-m", "-json=Dir", modulePath); err != nil {
		return err
	}
	if module.Dir == "" {
		return fmt.Errorf("%s is not in the module cache; run go mod download %[1]s", modulePath)
	}
	if err := os.CopyFS(dest, os.DirFS(module.Dir)); err != nil {
		return fmt.Errorf("cannot copy %s: %w", modulePath, err)
	}
	// The go command ignores folders such as _examples, but tools that walk the tree would mutate them.
	entries, err := os.ReadDir(dest)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() && entry.Name()[0] == '_' {
			if err := os.RemoveAll(filepath.Join(dest, entry.Name())); err != nil {
				return err
			}
		}
	}
	_, err = goCommand(ctx, dest, "mod", "download")
	return err
}
