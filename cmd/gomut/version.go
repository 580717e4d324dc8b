package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

const modulePath = "github.com/gomut/gomut"

type versionCmd struct{}

func (*versionCmd) Run(env *environment) error {
	_, err := fmt.Fprintln(env.stdout, "gomut", version(), runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
	return err
}

// version returns the version of gomut's module, which the go command derives from the commit when it builds the executable.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
