// Command gomut-wrap compiles mutants into Go programs: go test -toolexec=gomut-wrap ./...
package main

import (
	"os"

	"github.com/gomut/gomut/toolexec"
)

func main() {
	os.Exit(toolexec.Command{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}.Run(os.Args[1:]))
}
