package main

import (
	"os"
	"syscall"
	"unsafe"
)

// init undoes Go's handling of SIGXFSZ for [dieAtLimit], so that the system ends
// the program within the write that passes the limit, as a kill would.
func init() {
	if os.Getenv(dieAtLimit) == "" {
		return
	}
	const maskBytes = 8
	var defaultAction [4]uint64 // a sigaction of zeros
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGXFSZ), uintptr(unsafe.Pointer(&defaultAction)), 0, maskBytes, 0, 0)
}
