package main

import (
	"testing"
	"time"

	"github.com/wordloom/wordloom/internal/parallel"
)

func TestTraceFindsTheCriticalPath(t *testing.T) {
	var clock time.Duration
	tr := newTrace(4, func() time.Duration { return clock })
	parallel.Trace = tr
	defer func() { parallel.Trace = nil }()

	clock += 3 * time.Second
	// Five tasks on four cores take as long as two.
	parallel.For(0, 5, func(int, int) { clock += 10 * time.Second })
	// Eight turns follow each other, and then comes the rest of the last task.
	parallel.For(0, 8, func(int, int) {
		parallel.InTurn(func() { clock += 2 * time.Second })
		clock += time.Second
	})
	tr.endSerial("the end")
	if tr.now != (3+20+17)*time.Second+2*barrierCost || tr.work != 77*time.Second || tr.serial != 19*time.Second {
		t.Errorf("path %v, work %v, serial %v", tr.now, tr.work, tr.serial)
	}
	if got, want := tr.worst(1), "18500 bench.TestTraceFindsTheCriticalPath"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
