package child

import "os"

func Quit() { os.Exit(3) }
