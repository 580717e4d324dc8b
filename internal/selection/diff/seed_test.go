package diff

import (
	"flag"

	_ "pgregory.net/rapid"
)

// Property tests draw the same values on every run, unless -rapid.seed says otherwise.
var _ = flag.Set("rapid.seed", "1")
