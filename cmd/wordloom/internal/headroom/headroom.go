// Package headroom puts off the first garbage collection until the heap has 16 MB, not 4. The
// libraries' tables nearly fill those 4 before main starts, so even the shortest command would pay for one.
package headroom

import (
	"os"
	"runtime"
	"runtime/debug"
)

func init() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(400)
		runtime.AddCleanup(new(*int), func(usual int) { debug.SetGCPercent(usual) }, usual)
	}
}
