package parallel

// A Tracer stands in for the cores, to time the loops as more cores would run them.
type Tracer interface {
	Cores() int
	// Loop calls step for each of so many cores, one call at a time, until it has returned false for all.
	Loop(cores int, step func(core int) (more bool))
	// Turn calls do, which is part of a step.
	Turn(do func())
}

// Trace is nil but in the benchmark of critical paths.
var Trace Tracer

// Repeat calls step over and over on each of Cores(threads) cores, until it returns false there.
// It is for work whose amount is not known beforehand. A step may wait for another that is under way.
func Repeat(threads int, step func(core int) (more bool)) {
	cores := Cores(threads)
	if Trace != nil {
		Trace.Loop(cores, step)
		return
	}
	For(cores, cores, func(_, core int) {
		for step(core) {
		}
	})
}

// InTurn calls do, and tells [Trace] that the caller lets only one core at a time do so.
func InTurn(do func()) {
	if Trace != nil {
		Trace.Turn(do)
		return
	}
	do()
}

// traceFor is [For] under [Trace].
func traceFor(cores, tasks int, do func(core, task int)) {
	next := 0
	Trace.Loop(cores, func(core int) bool {
		if next == tasks {
			return false
		}
		next++
		do(core, next-1)
		return true
	})
}
