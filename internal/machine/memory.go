// Package machine tells how much the machine can hold.
package machine

import (
	"math"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Memory returns the bytes that this process can use: the least of the
// machine's memory, its container's limit and GOMEMLIMIT.
func Memory() uint64 {
	least := uint64(min(math.MaxInt, debug.SetMemoryLimit(-1)))
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := source(); err == nil && limit > 0 {
			least = min(least, limit)
		}
	}
	return least
}

// Release returns garbage to the system before a step that will take about so
// many bytes, so that the two do not add up. Below a size it is not worth a collection.
func Release(bytes uint64) {
	if bytes >= 32<<20 {
		debug.FreeOSMemory()
	}
}
