//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// processorTime is what this process has used, which other processes hardly change.
func processorTime() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t) // the clock exists
	return time.Duration(t.Nano())
}

// peakBytes is a process's peak resident memory. Linux counts the parent's at
// the fork too, so the benchmark keeps its own memory small until last.
func peakBytes(p *os.ProcessState) float64 {
	peak := float64(p.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}
