package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// measurement is one whole process.
type measurement struct {
	seconds, megabytes float64
	output             []byte
	quality            string
}

// measure runs a command. Leading NAME=value words set its environment.
func measure(stdin []byte, command ...string) (measurement, error) {
	// These two would hold a peer's BLAS to an old processor's kernels.
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "OPENBLAS_CORETYPE=") || strings.HasPrefix(v, "OPENBLAS_L2_SIZE=")
	})
	for strings.Contains(command[0], "=") {
		env, command = append(env, command[0]), command[1:]
	}
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stderr = env, bytes.NewReader(stdin), &stderr
	start := time.Now()
	output, err := cmd.Output()
	if err != nil {
		return measurement{}, fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, &stderr)
	}
	return measurement{seconds: time.Since(start).Seconds(), megabytes: peakBytes(cmd.ProcessState) / 1e6, output: output}, nil
}

// repeated runs a command b.repeat times.
func (b *bench) repeated(stdin []byte, command ...string) (runs []measurement, err error) {
	runs = make([]measurement, max(1, b.repeat))
	for i := 0; i < len(runs) && err == nil; i++ {
		runs[i], err = measure(stdin, command...)
	}
	return runs, err
}

func median(runs []measurement) measurement {
	slices.SortFunc(runs, func(x, y measurement) int { return cmp.Compare(x.seconds, y.seconds) })
	return runs[len(runs)/2]
}
