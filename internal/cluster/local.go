package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"sync"

	"github.com/wordloom/wordloom/internal/parallel"
)

// TaskRunner is [Serve] for a list of jobs.
type TaskRunner func(ctx context.Context, stage string, index int, in io.Reader, out io.Writer) error

// InProcess is the plainest scheduler, for tests. It gives the same results as any other.
func (run TaskRunner) InProcess(ctx context.Context, stage string) error {
	var s Stage
	if err := json.Unmarshal([]byte(stage), &s); err != nil {
		return err
	}
	var mu sync.Mutex
	inputs := make([]bytes.Buffer, s.Reduces)
	route := func(f framed) error {
		mu.Lock()
		defer mu.Unlock()
		input := &inputs[f.Reduce]
		if err := binary.Write(input, binary.LittleEndian, f.frame); err != nil {
			return err
		}
		_, err := input.Write(f.record)
		return err
	}
	err := parallel.Try(0, s.Maps, func(_, task int) error {
		var out bytes.Buffer
		if err := run(ctx, stage, task, nil, &out); err != nil {
			return err
		}
		return readFrames(&out, route)
	})
	if err != nil {
		return err
	}
	return parallel.Try(0, s.Reduces, func(_, task int) error { return run(ctx, stage, s.Maps+task, &inputs[task], io.Discard) })
}
