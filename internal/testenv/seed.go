package testenv

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flags
)

// Property tests repeat exactly, unless -rapid.seed=0 asks for a random seed.
func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}
