// Command count is tested with testscript, which runs it as a copy of the test binary in an environment of its own.
package main

import (
	"fmt"
	"os"
)

func main() {
	if len(os.Args) < 2 { // want boundary=killed negate=killed
		os.Exit(2) // want statement=killed
	}
	if len(os.Args) > 9 { // want boundary=survived negate=killed
		fmt.Println("many") // want statement=not-covered
		return
	}
	fmt.Println(len(os.Args) - 1) // want statement=killed
}
