package gocmd

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// placeVars returns the names of the go command's variables that say where things are.
func placeVars() []string {
	return []string{"GOROOT", "GOMOD", "GOWORK", "GOCACHE", "GOCACHEPROG", "GOMODCACHE", "GOPATH", "GOENV", "GOFLAGS"}
}

// buildVars returns the names of the variables that change what is built, and that 'go env' prints quickly.
func buildVars() []string {
	return []string{
		"GOVERSION", "GOOS", "GOARCH", "GOEXPERIMENT", "GOFIPS140", "CGO_ENABLED", "CC", "CXX",
		"GO386", "GOAMD64", "GOARM", "GOARM64", "GOMIPS", "GOMIPS64", "GOPPC64", "GORISCV64",
	}
}

// toolVars returns the names of the other variables that change what is built. To print most of them, 'go env' first runs the C
// compiler, which is slow, so [Go.Settings] reads them from the environment and the go command's files instead.
func toolVars() []string {
	return []string{
		"CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_CXXFLAGS", "CGO_FFLAGS", "CGO_LDFLAGS", "AR", "FC", "GO_EXTLINK_ENABLED", "GOCOMPILEDEBUG",
		"PKG_CONFIG", "PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
	}
}

// Settings lists the values of the flags and variables that decide what is built and how its tests are run. A stored verdict is
// reused only under the same settings.
func (g *Go) Settings() []string {
	settings := slices.Concat(g.Flags.Build, g.Flags.GC, g.Flags.Test, []string{g.Flags.Run, g.Flags.Skip})
	for _, name := range buildVars() {
		settings = append(settings, g.Env[name])
	}
	// As in cmd/go/internal/cfg, the environment comes before what 'go env -w' wrote, and that before the toolchain's defaults.
	written := readEnvFiles(filepath.Join(g.Env["GOROOT"], "go.env"), g.Env["GOENV"])
	for _, name := range toolVars() {
		value := os.Getenv(name)
		if value == "" {
			value = written[name]
		}
		settings = append(settings, value)
	}
	return settings
}

// readEnvFiles reads lines of the form NAME=value. Later ones replace earlier ones.
func readEnvFiles(files ...string) map[string]string {
	values := map[string]string{}
	for _, file := range files {
		text, _ := os.ReadFile(file) // Neither file need exist.
		for line := range strings.SplitSeq(string(text), "\n") {
			if name, value, ok := strings.Cut(line, "="); ok {
				values[name] = value
			}
		}
	}
	return values
}
