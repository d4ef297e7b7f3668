//go:build !unix

package main

import (
	"math"
	"os"
	"time"
)

var started = time.Now()

func processorTime() time.Duration { return time.Since(started) }

func peakBytes(*os.ProcessState) float64 { return math.NaN() }
