package simd

import (
	"math"
	"unsafe"
)

// Floats returns the numbers of quads.
func Floats(quads []Quad) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(quads))), 4*len(quads))
}

// Lowest is the score that [Softmax] gives no chance, for padding.
const Lowest = -1e30

// Softmax takes x as four interleaved lists of scores, turns list i into
// probabilities times by[i], and returns the logarithms of their normalisers.
// With joint the four lists are one. len(x) is a multiple of 16. The relative
// error is below 1e-5, down to a probability of e^−32.
func Softmax(x []float32, by Quad, joint bool) (logSums Quad) {
	s := newScratch()
	defer scratches.Put(s)
	lanes := &s.lanes
	// fold reduces the lanes to one number for each list.
	fold := func(f func(a, b float32) float32) Quad {
		q := Quad(lanes[:4])
		for k := 4; k < len(lanes); k++ {
			q[k%4] = f(q[k%4], lanes[k])
		}
		if joint {
			all := f(f(q[0], q[1]), f(q[2], q[3]))
			return Quad{all, all, all, all}
		}
		return q
	}
	for k := range lanes {
		lanes[k] = Lowest
	}
	active.highest(x, lanes)
	top := fold(func(a, b float32) float32 { return max(a, b) })
	clear(lanes[:])
	s.quad = top
	active.exp(x, &s.quad, &expConstants, lanes)
	for i, sum := range fold(func(a, b float32) float32 { return a + b }) {
		by[i] /= sum
		if i == 0 || !joint {
			logSums[i] = top[i] + float32(math.Log(float64(sum)))
		}
	}
	s.quad = by
	active.scale(x, &s.quad)
	return logSums
}

// Scale multiplies x, whose length is a multiple of 16.
func Scale(x []float32, by float32) {
	s := newScratch()
	defer scratches.Put(s)
	s.quad = Quad{by, by, by, by}
	active.scale(x, &s.quad)
}

func highestGo(x []float32, top *[lineFloats]float32) {
	for k, y := range x {
		top[k%lineFloats] = max(top[k%lineFloats], y)
	}
}

// expConstants are those of expGo: a polynomial from its highest power down,
// the least t, and the factor that gives t.
var expConstants = [11]float32{
	1.52592195e-05, 0.000182404737, 0.00137394332, 0.00832523142, 0.0416641683, 0.166666269, 0.499999975, 1, 1, -1, 1. / 32,
}

// expGo takes e^s, for s ≤ 0, as (e^t)^32 with t = s/32 held above −1.
func expGo(x []float32, shift *Quad, c *[11]float32, sums *[lineFloats]float32) {
	for k, y := range x {
		t := float64(max(c[9], (y-shift[k%4])*c[10]))
		e := 0.0
		for _, coefficient := range c[:9] {
			e = e*t + float64(coefficient)
		}
		for range 5 {
			e *= e
		}
		x[k] = float32(e)
		sums[k%lineFloats] += x[k]
	}
}

func scaleGo(x []float32, by *Quad) {
	for k := range x {
		x[k] *= by[k%4]
	}
}
