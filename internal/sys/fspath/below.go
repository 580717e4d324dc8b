package fspath

import "path/filepath"

// BelowReal is like [Below], but also finds file below dir when either is reached through a link to a directory.
func BelowReal(dir, file string) string {
	if rest := Below(dir, file); rest != "" {
		return rest
	}
	return Below(Real(dir), filepath.Join(Real(filepath.Dir(file)), filepath.Base(file)))
}
