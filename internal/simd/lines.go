package simd

import (
	"math"
	"sync"
)

// Mix sets x to keep·x + by·y. y is at least as long as x.
func Mix(x, y []float32, keep, by float32) {
	lines := len(x) &^ (lineFloats - 1)
	active.mix(x[:lines], y[:lines], keep, by)
	mixGo(x[lines:], y[lines:], keep, by)
}

// Dot returns the dot product. y is at least as long as x.
func Dot(x, y []float32) float32 {
	s := newScratch()
	defer scratches.Put(s)
	lines := len(x) &^ (lineFloats - 1)
	active.dot(x[:lines], y[:lines], &s.lanes)
	dotGo(x[lines:], y[lines:], &s.lanes)
	return sumOf(&s.lanes)
}

// Largest returns the greatest magnitude in x.
func Largest(x []float32) float32 {
	var top uint32
	for _, y := range x {
		top = max(top, math.Float32bits(y)&^(1<<31))
	}
	return math.Float32frombits(top)
}

// The rest work on whole cache lines of floats, such as [Matrix.Line] gives.

// Times multiplies x by y.
func Times(x, y []float32) { active.times(x, y[:len(x)]) }

func sumOf(s *[lineFloats]float32) float32 {
	return (s[0] + s[1] + s[2] + s[3]) + (s[4] + s[5] + s[6] + s[7]) + (s[8] + s[9] + s[10] + s[11]) + (s[12] + s[13] + s[14] + s[15])
}

// scratch holds a kernel's small arguments. Those of a function value always go on
// the heap, so they are reused.
type scratch struct {
	lanes [lineFloats]float32
	quad  Quad
	_     [48]byte // fills the cache line
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func newScratch() *scratch {
	s := scratches.Get().(*scratch)
	clear(s.lanes[:])
	return s
}

// Tanh sets x to tanh x, within 1e-4.
func Tanh(x []float32) { active.tanh(x, &tanhConstants) }

// TanhSlope multiplies x by 1 − y², the slope of a tanh whose value is y.
func TanhSlope(x, y []float32) { active.tanhSlope(x, y[:len(x)]) }

func mixGo(x, y []float32, keep, by float32) {
	for k := range x {
		x[k] = keep*x[k] + by*y[k]
	}
}

func timesGo(x, y []float32) {
	for k := range x {
		x[k] *= y[k]
	}
}

func dotGo(x, y []float32, sums *[lineFloats]float32) {
	for k := range x {
		sums[k%lineFloats] += x[k] * y[k]
	}
}

func tanhSlopeGo(x, y []float32) {
	for k := range x {
		x[k] *= 1 - y[k]*y[k]
	}
}

// tanhConstants are the two cubics in x² of Lambert's continued fraction, their
// common constant, and where the fraction reaches ∓1.
var tanhConstants = [9]float32{1, 378, 17325, 28, 3150, 62370, 135135, -4.97, 4.97}

func tanhGo(xs []float32, c *[9]float32) {
	for k, x := range xs {
		x = max(c[7], min(c[8], x))
		s := x * x
		xs[k] = x * (((c[0]*s+c[1])*s+c[2])*s + c[6]) / (((c[3]*s+c[4])*s+c[5])*s + c[6])
	}
}
