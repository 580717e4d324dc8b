package fspath

import "path/filepath"

// WorkFile returns the go.work file that the go command would use in dir, or "". Gowork is the value of GOWORK.
func WorkFile(dir, gowork string) string {
	switch gowork {
	case "off":
		return ""
	case "", "auto":
		if root := Nearest(dir, "go.work"); root != "" {
			return filepath.Join(root, "go.work")
		}
		return ""
	}
	return gowork
}
