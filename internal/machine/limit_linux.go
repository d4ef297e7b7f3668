package machine

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpace returns what ulimit -d and -v leave for the runtime. The second
// also counts mapped files, and addresses that are merely reserved.
func addressSpace() uint64 {
	var data, all unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_DATA, &data) != nil || unix.Getrlimit(unix.RLIMIT_AS, &all) != nil {
		return math.MaxUint64
	}
	if all.Cur == unix.RLIM_INFINITY {
		return data.Cur
	}
	var pages uint64
	statm, _ := os.ReadFile("/proc/self/statm") // without it, the limit is taken as it is
	_, _ = fmt.Sscan(string(statm), &pages)
	ours, _ := mapped()
	const arena = 64 << 20 // the runtime reserves so much at a time
	taken := min(all.Cur, pages*uint64(os.Getpagesize())+arena)
	return min(data.Cur, all.Cur-taken+ours)
}
