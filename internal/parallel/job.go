package parallel

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// spinTime is how long an idle goroutine polls before it sleeps or ends. Waking
// a sleeping core can take longer than a round of training or a whole search.
const spinTime = 300 * time.Microsecond

// job is one call of [For].
type job struct {
	do       func(core, task int)
	cores    int
	joined   atomic.Int64 // helpers
	taken    []atomic.Bool
	left     atomic.Int64 // tasks not yet finished
	finished chan struct{}
	panicked atomic.Pointer[any]
}

var (
	// latest is the job that lingering helpers may join.
	latest    atomic.Pointer[job]
	lingering atomic.Int64
)

func (j *job) run() {
	latest.Store(j)
	for range j.cores - 1 {
		go j.help()
	}
	j.work(0)
	if !spin(func() bool { return j.left.Load() == 0 }) {
		<-j.finished
	}
	latest.CompareAndSwap(j, nil)
	if p := j.panicked.Load(); p != nil {
		panic(*p)
	}
}

// help works on j, and then on any job that follows at once.
func (j *job) help() {
	for {
		core := int(j.joined.Add(1))
		if core >= j.cores {
			return
		}
		j.work(core)
		j = jobAfter(j)
		if j == nil {
			return
		}
	}
}

// jobAfter waits a moment for another job, unless enough helpers already do. It may return nil.
func jobAfter(done *job) (next *job) {
	waiting := int(lingering.Add(1))
	defer lingering.Add(-1)
	if waiting >= Cores(0) {
		return nil
	}
	found := spin(func() bool {
		next = latest.Load()
		return next != nil && next != done
	})
	if !found {
		return nil
	}
	return next
}

// work starts at the core's own share of the tasks, and goes on to the others'.
func (j *job) work(core int) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	tasks := len(j.taken)
	for i := 0; i < tasks && j.left.Load() > 0; i++ {
		task := (core*tasks/j.cores + i) % tasks
		if !j.taken[task].Load() && !j.taken[task].Swap(true) {
			j.try(core, task)
		}
	}
}

// try runs a task, and keeps a panic for the caller of [For].
func (j *job) try(core, task int) {
	defer func() {
		if p := recover(); p != nil {
			j.panicked.Store(new(p))
		}
		if j.left.Add(-1) == 0 {
			close(j.finished)
		}
	}()
	if j.panicked.Load() == nil {
		j.do(core, task)
	}
}

// spin polls for up to spinTime, and reports whether ready came true.
func spin(ready func() bool) bool {
	for start := time.Now(); time.Since(start) < spinTime; runtime.Gosched() {
		for range 2000 {
			if ready() {
				return true
			}
		}
	}
	return false
}
