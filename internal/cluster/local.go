package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"sync"

	"github.com/wordloom/wordloom/internal/parallel"
)

// InProcess is the plainest [Scheduler], for tests. It gives the same results as any other.
func InProcess(ctx context.Context, s Stage) error {
	var mu sync.Mutex
	inputs := make([]bytes.Buffer, s.Reduces)
	err := parallel.Try(0, s.Maps, func(_, task int) error {
		var out bytes.Buffer
		if err := Serve(ctx, s, task, nil, &out); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		return readFrames(&out, func(f framed) error {
			defer inputs[f.Reduce].Write(f.record)
			return binary.Write(&inputs[f.Reduce], binary.LittleEndian, f.frame)
		})
	})
	if err != nil {
		return err
	}
	return parallel.Try(0, s.Reduces, func(_, task int) error { return Serve(ctx, s, s.Maps+task, &inputs[task], io.Discard) })
}
