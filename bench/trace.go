package main

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// barrierCost is what a loop is charged for starting and joining its cores.
const barrierCost = 5 * time.Microsecond

// trace is a [parallel.Tracer]. It runs a command's tasks one after another, as they are cut for so
// many cores, and charges each task's processor time to the core that is free first. A loop ends with
// its last core. All else is serial: what lies between loops, turns, loops within loops, and other goroutines.
//
// It assumes cores as fast as this one, each with its own memory bandwidth, and a disk that never waits.
// It leaves out the time to move data between cores, and gives the garbage collector no core of its own.
type trace struct {
	cores int
	clock func() time.Duration

	looping  sync.Mutex
	read     time.Duration // the clock when it was last read
	now      time.Duration // on the critical path
	turnEnd  time.Duration
	last     string // the loop before
	lastEnd  time.Duration
	work     time.Duration
	serial   time.Duration
	barriers int
	lost     map[string]time.Duration // by each loop, and between two, beyond an even share of the work
	names    map[[6]uintptr]string
}

func newTrace(cores int, clock func() time.Duration) *trace {
	return &trace{cores: cores, clock: clock, read: clock(), last: "the start", lost: map[string]time.Duration{}, names: map[[6]uintptr]string{}}
}

func (t *trace) Cores() int { return t.cores }

// tick charges the time since the last tick.
func (t *trace) tick() {
	spent := t.clock() - t.read
	t.read += spent
	t.now += spent
	t.work += spent
}

func (t *trace) Loop(cores int, step func(core int) bool) {
	if !t.looping.TryLock() {
		for core := range cores {
			for step(core) {
			}
		}
		return
	}
	defer t.looping.Unlock()
	t.tick()
	name := t.caller()
	t.read = t.clock() // naming is no part of the command
	t.endSerial(name)

	const ended = time.Duration(1<<63 - 1)
	start, workBefore, end := t.now, t.work, t.now
	free := slices.Repeat([]time.Duration{start}, cores)
	for left := cores; left > 0; {
		core := slices.Index(free, slices.Min(free))
		t.now = free[core]
		more := step(core)
		t.tick()
		free[core], end = t.now, max(end, t.now)
		if !more {
			free[core] = ended
			left--
		}
	}
	t.now = end + barrierCost
	t.barriers++
	t.lost[name] += t.now - start - (t.work-workBefore)/time.Duration(t.cores)
	t.last, t.lastEnd = name, t.now
}

func (t *trace) Turn(do func()) {
	t.tick()
	t.now = max(t.now, t.turnEnd)
	start := t.now
	do()
	t.tick()
	t.turnEnd = t.now
	t.serial += t.now - start
}

// endSerial ends the stretch between the last loop and the next.
func (t *trace) endSerial(next string) {
	t.tick()
	stretch := t.now - t.lastEnd
	t.serial += stretch
	t.lost["from "+t.last+" to "+next] += stretch - stretch/time.Duration(t.cores)
}

// caller names the function that called package parallel.
func (t *trace) caller() string {
	var stack [6]uintptr
	runtime.Callers(3, stack[:])
	if name, known := t.names[stack]; known {
		return name
	}
	frames, name := runtime.CallersFrames(stack[:]), "parallel."
	for more := true; more && strings.HasPrefix(name, "parallel."); {
		var frame runtime.Frame
		frame, more = frames.Next()
		name = strings.NewReplacer("(*", "", ")", "").Replace(path.Base(frame.Function))
	}
	t.names[stack] = name
	return name
}

// worst lists the n stretches that lose most time.
func (t *trace) worst(n int) string {
	names := slices.SortedFunc(maps.Keys(t.lost), func(a, b string) int { return cmp.Compare(t.lost[b], t.lost[a]) })
	names = names[:min(n, len(names))]
	for i, name := range names {
		names[i] = fmt.Sprintf("%d %s", t.lost[name].Milliseconds(), name)
	}
	return strings.Join(names, "; ")
}
