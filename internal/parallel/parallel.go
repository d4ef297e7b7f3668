// Package parallel spreads numbered tasks over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Cores returns how many goroutines are worth running for a wish of threads,
// where 0 means as many as possible.
func Cores(threads int) int {
	cores := runtime.GOMAXPROCS(0)
	if Trace != nil {
		cores = Trace.Cores()
	}
	if threads <= 0 {
		return cores
	}
	return min(threads, cores)
}

// For calls do for each task in [0, tasks), on at most Cores(threads)
// goroutines. core numbers the goroutine, so that do can keep scratch space
// for it. A panic in do, a fault in mapped memory included, goes to the caller.
//
// It is cheap enough to call every few microseconds. From call to call a task
// tends to go to the same core, so that its data stays in that core's cache.
func For(threads, tasks int, do func(core, task int)) {
	cores := min(Cores(threads), tasks)
	if cores <= 1 {
		for task := range tasks {
			do(0, task)
		}
		return
	}
	if Trace != nil {
		traceFor(cores, tasks, do)
		return
	}
	j := &job{do: do, cores: cores, taken: make([]atomic.Bool, tasks), finished: make(chan struct{})}
	j.left.Store(int64(tasks))
	j.run()
}

// Ranges is [For] over [0, n) cut into pieces of the given size.
func Ranges(threads, n, size int, do func(core, from, to int)) {
	For(threads, (n+size-1)/size, func(core, task int) { do(core, task*size, min(n, (task+1)*size)) })
}

// Try is [For] with tasks that can fail. It starts no task above one that failed,
// and returns the error of the lowest task that failed.
func Try(threads, tasks int, do func(core, task int) error) error {
	var (
		mu     sync.Mutex
		first  error
		lowest atomic.Int64
	)
	lowest.Store(int64(tasks))
	For(threads, tasks, func(core, task int) {
		if int64(task) > lowest.Load() {
			return
		}
		if err := do(core, task); err != nil {
			mu.Lock()
			defer mu.Unlock()
			if int64(task) < lowest.Load() {
				lowest.Store(int64(task))
				first = err
			}
		}
	})
	return first
}
