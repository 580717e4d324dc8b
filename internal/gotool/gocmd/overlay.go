package gocmd

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// An Overlay maps a file's absolute path to that of the file which the go command reads in its place.
type Overlay map[string]string

// OverlayName is the name of the file that Flag writes.
const OverlayName = "overlay.json"

type overlayFile struct{ Replace Overlay }

func readOverlay(dir, name string) (Overlay, error) {
	if name == "" {
		return nil, nil
	}
	var file overlayFile
	text, err := os.ReadFile(fspath.From(dir, name))
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err != nil {
		return nil, fault.Usage(result.CodeBadTestFlag, "-overlay=%s: %w", name, err)
	}
	overlay := Overlay{}
	for from, to := range file.Replace {
		if to != "" { // An empty path hides the file.
			to = fspath.From(dir, to)
		}
		overlay[fspath.From(dir, from)] = to
	}
	return overlay, nil
}

// Actual returns the path of the file that the go command reads for path. It is empty if the overlay hides the file.
func (o Overlay) Actual(path string) string {
	if to, ok := o[path]; ok {
		return to
	}
	return path
}

// ReadFile reads a file as the go command would.
func (o Overlay) ReadFile(path string) ([]byte, error) { return os.ReadFile(o.Actual(path)) }

// Flag writes the overlay into dir, and returns the flag that names it.
func (o Overlay) Flag(dir string) (string, error) {
	if len(o) == 0 {
		return "-overlay=", nil
	}
	text, err := json.Marshal(overlayFile{o})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, OverlayName)
	return "-overlay=" + path, os.WriteFile(path, text, 0o666)
}
