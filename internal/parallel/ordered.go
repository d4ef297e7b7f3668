package parallel

import (
	"context"
	"sync/atomic"
)

// InOrder is [Try] for long tasks of which the first are the longest. It starts them in
// order, so that no long one is left for the end, and stops once ctx is cancelled.
func InOrder(ctx context.Context, threads, tasks int, do func(core, task int) error) error {
	var next atomic.Int64
	return Try(threads, tasks, func(core, _ int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return do(core, int(next.Add(1)-1))
	})
}
