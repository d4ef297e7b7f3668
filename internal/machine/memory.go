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
